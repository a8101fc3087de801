/* What the rules forbid, and what LIBACC_STRICT and LIBACC_TRANSLATE_POINTERS
   take back. Each case runs in a child, which reads the settings afresh. */

#include <stdint.h>

#include "tests/programs/check.h"

enum { N = 16 };
static int a[N];
static struct {
  int n;
  int* x;
} s = {N, a};

static void enter_middle(void) { acc_copyin(a + 4, 4 * sizeof(int)); }

static void overlap_from_below(void) {
  enter_middle();
#pragma acc enter data copyin(a[2 : 4])
}

static void overlap_from_above(void) {
  enter_middle();
  acc_create_async(a + 6, 4 * sizeof(int), 1);
}

static void exit_too_much(void) {
  enter_middle();
#pragma acc exit data copyout(a[4 : 5])
}

static void update_too_much(void) {
  enter_middle();
#pragma acc update self(a[4 : 5]) if_present
}

static void whole_of_an_entered_section(void) {
  enter_middle();
#pragma acc parallel
  a[4] = 1;
}

static void default_present_whole(void) {
#pragma acc data copy(a[4 : 4])
#pragma acc parallel default(present)
  a[4] = 1;
}

static void data_region_on_the_whole(void) {
#pragma acc data copy(a[4 : 4])
#pragma acc data copy(a)
  a[4] = 1;
}

static void update_absent(void) {
#pragma acc update device(a) async(1)
}

static void use_absent_device(void) {
  int* p = a;
#pragma acc host_data use_device(p)
  *p = 1;
}

static void declare_absent_present(void) {
  int local[N];
#pragma acc declare present(local)
}

static void late_parent_implicit(void) {
#pragma acc data copy(s.x[0 : N])
#pragma acc parallel
  s.x[0] = s.n;
}

static void late_parent_entered(void) {
#pragma acc enter data copyin(s.x[0 : N])
  acc_copyin(&s, sizeof s);
}

static void bare_pointer(void) {
  int* p = a;
#pragma acc data copy(a)
#pragma acc kernels
  *p = 1;
}

static void whole_of_a_section(void) {
#pragma acc data copy(a[4 : 4])
#pragma acc parallel
  a[4] = 1;
}

static void portable_deep_copy(void) {
#pragma acc enter data copyin(s, s.x[0 : N])
#pragma acc parallel present(s)
  s.x[0] = s.n;
#pragma acc exit data copyout(s.x[0 : N])
#pragma acc exit data delete (s)
  CHECK(a[0] == N);
}

static void address_in_an_integer(void) {
  uintptr_t address = (uintptr_t)a, seen = 0;
#pragma acc parallel copyin(a) copyout(seen)
  seen = address + a[1];
  CHECK(seen == address);
}

static void refused(void (*body)(void), const char* words) {
  memset(message, 0, sizeof message);
  expect_error(body);
  CHECK(strstr(message, words) != NULL);
}

int main(void) {
  refused(overlap_from_below, "only partly present");
  refused(overlap_from_above, "only partly present");
  refused(exit_too_much, "only partly present");
  refused(update_too_much, "acc-gcc");
  refused(whole_of_an_entered_section, "only partly present");
  refused(default_present_whole, "only partly present");
  refused(data_region_on_the_whole, "only partly present");
  refused(update_absent, "not present");
  refused(use_absent_device, "not present");
  refused(declare_absent_present, "not present");

  setenv("LIBACC_STRICT", "1", 1);
  refused(late_parent_implicit, "Map the struct first");
  refused(late_parent_entered, "Map the struct first");
  refused(bare_pointer, "present(p[0:n])");
  refused(whole_of_a_section, "Name that section");

  setenv("LIBACC_TRANSLATE_POINTERS", "0", 1);
  portable_deep_copy();
  address_in_an_integer();
  return 0;
}
