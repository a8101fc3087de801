/* What the rules forbid, and what LIBACC_STRICT takes back. Each case runs in a
 * child, which reads the settings afresh. */

#include <openacc.h>
#include <stdint.h>
#include <sys/mman.h>

#include "tests/support/children.h"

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

static void freed_and_reused(void) {
  acc_copyin(a, 4 * sizeof(int));
  acc_copyin(a, 4 * sizeof(int));
#pragma acc data copy(a)
  a[4] = 1;
}

static void larger_than_mapped(void) {
#pragma acc data copy(a[4 : 4])
  {
#pragma acc update self(a[4 : 8])
  }
}

static void spans_two_mappings(void) {
  enter_middle();
  acc_copyin(a + 8, 4 * sizeof(int));
  acc_update_self(a + 4, 8 * sizeof(int));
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

static void copy_of_unreadable_memory(void) {
  char* const pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(pages + 4096, 4096, PROT_NONE) == 0);
  acc_copyin(pages, 8192);
}

static void section_far_too_long(void) {
  char* const bytes = malloc(800);
#pragma acc enter data copyin(bytes[0 : 80000000]) async(1)
}

static void copy_of_device_memory(void) {
  acc_copyin(acc_malloc(sizeof a), sizeof a);
}

static void queued_copy_of_device_memory(void) {
  acc_copyin_async(acc_malloc(sizeof a), sizeof a, 1);
}

static void map_to_host_memory(void) {
  int other[N];
  acc_map_data(a, other, sizeof a);
}

static void map_with_sides_swapped(void) {
  acc_map_data(acc_malloc(sizeof a), a, sizeof a);
}

/* The emulated device's memory can be read, as cudaMemcpy or MPI would. */
static void read_through_address_from_kernel(int q) {
  uintptr_t address = 0;
#pragma acc enter data copyin(a)
#pragma acc serial present(a) copyout(address) async(q)
  address = (uintptr_t)a;
  acc_wait(q);
  a[3] = 7;
#pragma acc update device(a[3 : 1])
  CHECK(((int*)address)[3] == 7);
}

static void address_from_kernel(void) {
  read_through_address_from_kernel(acc_async_sync);
}

static void address_from_queued_kernel(void) {
  read_through_address_from_kernel(1);
}

static void addresses_in_a_large_array(void) {
  static uintptr_t addresses[1 << 16];
#pragma acc enter data copyin(a)
#pragma acc parallel loop present(a) copyout(addresses) async(1)
  for (int i = 0; i < 1 << 16; ++i)
    addresses[i] = i == 30000 ? (uintptr_t)&a[3] : 0;
#pragma acc wait
  a[3] = 7;
#pragma acc update device(a[3 : 1])
  CHECK(*(int*)addresses[30000] == 7);
}

/* libgomp lets this pass. */
static void map_of_freed_memory(void) {
  int other[N] = {0};
  void* const block = acc_malloc(sizeof a);
  acc_free(block);
  acc_map_data(a, block, sizeof a);
  a[3] = 3;
#pragma acc update device(a)
#pragma acc enter data copyin(other)
  a[3] = 0;
#pragma acc update self(a)
  CHECK(a[3] == 3 && acc_deviceptr(other) != block);
  acc_unmap_data(a);
  acc_free(block);
}

static void map_of_reused_memory(void) {
  int other[N];
  char* const block = acc_malloc(sizeof a);
  acc_free(block);
  CHECK(acc_create(other, sizeof other / 2) == block);
  acc_map_data(a, block + sizeof a / 2, sizeof a / 2);
}

static const struct Expectation kByDefault[] = {
    REFUSED(overlap_from_below, "only partly present"),
    REFUSED(overlap_from_above, "only partly present"),
    REFUSED(exit_too_much, "only partly present"),
    REFUSED(update_too_much, "acc-gcc"),
    REFUSED(whole_of_an_entered_section, "only partly present"),
    REFUSED(default_present_whole, "only partly present"),
    REFUSED(data_region_on_the_whole, "only partly present"),
    REFUSED(update_absent, "not present"),
    REFUSED(use_absent_device, "not present"),
    REFUSED(declare_absent_present, "not present"),
    REFUSED(copy_of_unreadable_memory, "can't read all of it"),
    REFUSED(section_far_too_long, "can't read all of it"),
    REFUSED(copy_of_device_memory, "this is device memory"),
    REFUSED(queued_copy_of_device_memory, "this is device memory"),
    REFUSED(map_to_host_memory, "the second is no device memory"),
    REFUSED(map_with_sides_swapped, "the first is device memory"),
    PASSES(address_from_kernel),
    PASSES(address_from_queued_kernel),
    PASSES(addresses_in_a_large_array),
    /* A message has the variable, each collision with its counts and origin,
       and the likely cause. */
    REFUSED(freed_and_reused,
            "data at refusals.c:*asked for: copy of a *(64 bytes)*"
            "overlaps:  a *(16 bytes), structured count 0, dynamic count 2*"
            "created by acc_copyin at refusals.c:*`exit data` is missing"),
    REFUSED(larger_than_mapped,
            "update at refusals.c:* of a+16 *(32 bytes)*"
            "overlaps:  a+16 *(16 bytes), structured count 1, dynamic count 0*"
            "created by data at refusals.c:*larger than the one mapped"),
    REFUSED(spans_two_mappings,
            "overlaps:  a+16 *overlaps:  a+32 *Map it as one section"),
    {0}};

static const struct Expectation kWithAPool[] = {
    ENDS(map_of_freed_memory, 0,
         "libacc: warning: acc_map_data at refusals.c:*"
         "freed by acc_free at refusals.c:*LIBACC_STRICT*"),
    REFUSED(map_of_reused_memory, "freed by acc_free at refusals.c:"),
    {0}};

static const struct Expectation kWhenStrict[] = {
    REFUSED(late_parent_implicit, "Map the struct first"),
    REFUSED(late_parent_entered, "Map the struct first"),
    REFUSED(bare_pointer, "present(p\\[0:n])"),
    REFUSED(whole_of_a_section, "Name that section"),
    PASSES(portable_deep_copy),
    {0}};

int main(void) {
  int status = check_each(kByDefault);
  setenv("LIBACC_STRICT", "1", 1);
  status |= check_each(kWhenStrict);
  // Without the pool, freed memory is like any that libacc does not know.
  setenv("LIBACC_FAST_PATHS", "1", 1);
  status |= !is_met((struct Expectation)REFUSED(map_of_freed_memory, "freed"));
  unsetenv("LIBACC_STRICT");
  return status | check_each(kWithAPool);
}
