/* When a pointer is attached, by 2.7.2; and that a late parent, which libacc
   adds to those rules, changes nothing that a valid program can see. */

#include <stdint.h>

#include "tests/rules/cases.h"

struct holder {
  long id;
  int* p;
};
static struct holder s;

static int first_through_holder(void) {
  int first = -1;
#pragma acc serial present(s) copyout(first)
  first = s.p[0];
  return first;
}

CASE(null_pointer_is_attached_as_null) {
  int* const a = s.p = case_array(0);
#pragma acc enter data copyin(s, a[0 : N])
  s.p = NULL;
#pragma acc enter data attach(s.p)
  CHECK(pointer_on_device(&s.p) == NULL);
  s.p = a;
  acc_attach((void**)&s.p);
  s.p = NULL;
  acc_attach((void**)&s.p);
  CHECK(pointer_on_device(&s.p) == NULL);
#pragma acc exit data delete (s, a[0 : N])
}

CASE(exit_at_count_zero_does_not_detach) {
  s.p = case_array(0);
#pragma acc data copy(s)
#pragma acc data copy(s.p[0 : N])
  {
#pragma acc exit data delete (s.p[0 : N])
    CHECK(pointer_on_device(&s.p) == acc_deviceptr(s.p));
  }
}

CASE(end_of_region_detaches_what_its_start_could_not_attach) {
  int* const a = s.p = case_array(0);
#pragma acc data copyin(s)
  {
#pragma acc data attach(s.p)
    {
#pragma acc enter data copyin(s.p[0 : N])
    } CHECK(pointer_on_device(&s.p) == a);
  }
#pragma acc exit data delete (a[0 : N])
}

CASE(partly_present_no_create_does_nothing) {
  int* const a = s.p = case_array(0);
#pragma acc data copyin(s, a[0 : N / 2])
#pragma acc data no_create(s.p[0 : N])
  CHECK(pointer_on_device(&s.p) == a);
}

CASE(attachment_ends_with_its_parent) {
  int* const a = s.p = case_array(0);
#pragma acc enter data copyin(a[0 : N], s)
#pragma acc enter data attach(s.p)
#pragma acc exit data delete (s)
#pragma acc enter data copyin(s)
  CHECK(pointer_on_device(&s.p) == a);
#pragma acc exit data delete (s, a[0 : N])
}

CASE(update_sends_a_new_value_of_an_adopted_pointer) {
  int* const a = s.p = case_array(10);
  int* const b = case_array(20);
#pragma acc enter data copyin(s.p[0 : N])
#pragma acc enter data copyin(s, b[0 : N])
  acc_attach((void**)&s.p);
  acc_detach((void**)&s.p);
  acc_update_device(&s, sizeof s);
  CHECK(first_through_holder() == 10);
  s.p = acc_deviceptr(b);
  acc_update_device(&s, sizeof s);
  CHECK(first_through_holder() == 20);
#pragma acc exit data delete (s, a[0 : N], b[0 : N])
}

ON_BOTH(host_never_gets_an_adopted_address) {
  int* const a = s.p = case_array(0);
#pragma acc enter data copyin(s.p[0 : N])
#pragma acc enter data copyin(s)
#pragma acc exit data copyout(s) async(q)
  acc_wait(q);
  CHECK(s.p == a);
#pragma acc exit data delete (s.p[0 : N])
}

ON_BOTH(array_that_reuses_a_parent_gets_its_results) {
  static union {
    struct holder holder;
    long numbers[2];
  } memory;
  int* const a = memory.holder.p = case_array(0);
  /* GCC 16 refuses these two in a clause if they are `const`. */
  struct holder* holder = &memory.holder;
  long* numbers = memory.numbers;
#pragma acc enter data copyin(holder->p[0 : N])
#pragma acc enter data copyin(numbers[0 : 2])
#pragma acc parallel loop present(numbers[0 : 2]) async(q)
  for (int i = 0; i < 2; ++i) numbers[i] = i + 5;
#pragma acc exit data copyout(numbers[0 : 2]) async(q)
  acc_wait(q);
  CHECK(numbers[0] == 5 && numbers[1] == 6);
#pragma acc exit data delete (a[0 : N])
}

CASE(false_if_keeps_its_place_in_the_queue) {
  int a[N] = {0}, b[N];
  volatile int never = 0;
#pragma acc enter data copyin(a)
#pragma acc parallel loop present(a) async(1)
  for (int i = 0; i < N; ++i) a[i] = i;
#pragma acc update self(a) async(1)
#pragma acc parallel loop if (never) async(1)
  for (int i = 0; i < N; ++i) b[i] = a[i];
#pragma acc wait
  CHECK(counts_from(0, b, N));
#pragma acc exit data delete (a)
}
