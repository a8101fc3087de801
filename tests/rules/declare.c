/* `declare`, at file scope and inside functions. */

#include "tests/rules/cases.h"

int created[N];
int initialised = 7;
int linked[N];
int* declared_pointer;
struct {
  int count;
  int* data;
} declared_struct;
#pragma acc declare create(created, declared_pointer, declared_struct)
#pragma acc declare copyin(initialised) link(linked)

/* GCC 12 drops an `update` of such a variable unless it names a section. */

#pragma acc routine seq
OUT_OF_LINE int read_globals(int i) { return created[i] + initialised; }

CASE(globals_have_a_device_copy_of_their_own) {
  int out[N];
  count_from(0, created, N);
#pragma acc update device(created[0 : N])
  count_from(100, created, N);
  initialised = 50;
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < N; ++i) out[i] = created[i] = read_globals(i);
  CHECK(counts_from(7, out, N) && counts_from(100, created, N));
#pragma acc exit data copyout(created) finalize
  CHECK(PRESENT(created) && counts_from(100, created, N));
#pragma acc update self(created[0 : N]) async(1)
  acc_update_self_async(&initialised, sizeof initialised, 1);
#pragma acc wait(1)
  CHECK(counts_from(7, created, N) && initialised == 7);
}

/* A mistake that libgomp lets pass. */
CASE(global_gets_a_second_name) {
  int alias = 5;
  void* const device = acc_deviceptr(created);
  acc_map_data(&alias, device, sizeof alias);
  acc_update_device(&alias, sizeof alias);
  CHECK(acc_hostptr(device) == created);
  acc_unmap_data(&alias);
  CHECK(on_device(created) == 5 && acc_hostptr(device) == created);
}

CASE(pointer_into_a_global_reaches_the_device_copy) {
  int* p = count_from(0, created, N);
  acc_update_device(created, BYTES);
#pragma acc serial present(p[0 : N])
  {
    p[1] += 10;
    created[2] += 10;
  }
  CHECK(on_device(p + 1) == 11 && on_device(p + 2) == 12 && p[1] == 1);
}

CASE(global_struct_takes_attachments) {
  declared_struct.count = N;
  declared_struct.data = new_array(0);
#pragma acc enter data copyin(declared_struct.data[0 : N])
  acc_update_device(&declared_struct, sizeof declared_struct);
#pragma acc parallel loop
  for (int i = 0; i < declared_struct.count; ++i) declared_struct.data[i] += 1;
  CHECK(counts_from(0, declared_struct.data, N));
#pragma acc exit data copyout(declared_struct.data[0 : N])
  CHECK(counts_from(1, declared_struct.data, N) && PRESENT(declared_struct));
  free(declared_struct.data);
}

CASE(global_pointer_is_attached_by_api) {
  declared_pointer = new_array(0);
  acc_copyin(declared_pointer, BYTES);
  acc_attach((void**)&declared_pointer);
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) declared_pointer[i] += 1;
  acc_detach((void**)&declared_pointer);
  acc_copyout(declared_pointer, BYTES);
  CHECK(counts_from(1, declared_pointer, N));
  free(declared_pointer);
}

CASE(linked_global_is_present_only_while_mapped) {
  for (int round = 0; round < 2; ++round) {
    count_from(round, linked, N);
    CHECK(!PRESENT(linked));
#pragma acc data copy(linked)
    {
#pragma acc parallel loop
      for (int i = 0; i < N; ++i) linked[i] += 1;
      CHECK(counts_from(round, linked, N));
    }
#pragma acc parallel loop copy(linked) async(1)
    for (int i = 0; i < N; ++i) linked[i] += 1;
#pragma acc wait
    CHECK(counts_from(round + 2, linked, N));
  }
}

CASE(linked_global_takes_the_users_memory) {
  void* const device = acc_malloc(BYTES);
  acc_map_data(linked, device, BYTES);
#pragma acc parallel loop present(linked)
  for (int i = 0; i < N; ++i) linked[i] = 30 + i;
  CHECK(on_device(linked + 1) == 31);
  acc_unmap_data(linked);
  acc_free(device);
}

OUT_OF_LINE int with_declared_locals(int first) {
  int in[N] = {first}, scratch[N], resident[N], result;
#pragma acc declare copyin(in) create(scratch) device_resident(resident)
#pragma acc serial present(in, scratch, resident)
  resident[1] = scratch[1] = in[0];
#pragma acc serial present(scratch, resident) copyout(result)
  result = resident[1] + scratch[1];
  return result;
}

OUT_OF_LINE int with_declared_recursion(int depth) {
  int in[N] = {depth}, result;
#pragma acc declare copyin(in)
  const int below = depth > 0 ? with_declared_recursion(depth - 1) : 0;
#pragma acc serial present(in) copyout(result)
  result = in[0] + below;
  return result;
}

CASE(locals_are_declared_anew_in_each_call) {
  for (int i = 0; i < 3; ++i) CHECK(with_declared_locals(i) == 2 * i);
  CHECK(with_declared_recursion(3) == 6);
  CHECK(with_declared_recursion(4) == 10);
}

OUT_OF_LINE int declare_further_down(void) {
  volatile char padding[512];
  padding[0] = 0;
  return with_declared_locals(1) + padding[0];
}

OUT_OF_LINE int fill_over_the_dead_frame(void) {
  int a[1024];
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < 1024; ++i) a[i] = i;
  return counts_from(0, a, 1024);
}

OUT_OF_LINE int copy_in_over_the_dead_frame(void) {
  int a[1024];
  acc_copyin(count_from(0, a, 1024), sizeof a);
  const int last = on_device(a + 1023);
  acc_delete(a, sizeof a);
  return last == 1023;
}

CASE(locals_give_way_to_a_later_directive) {
  CHECK(declare_further_down() == 2);
  CHECK(fill_over_the_dead_frame());
}

CASE(locals_give_way_to_a_later_routine) {
  CHECK(declare_further_down() == 2);
  CHECK(copy_in_over_the_dead_frame());
}

OUT_OF_LINE void with_declared_device_pointer(int* device) {
#pragma acc declare deviceptr(device)
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) device[i] += 1;
}

CASE(parameter_is_declared_a_device_pointer) {
  int a[N];
  with_declared_device_pointer(acc_copyin(count_from(0, a, N), BYTES));
  acc_copyout(a, BYTES);
  CHECK(counts_from(1, a, N));
}
