/* Independent work on members of one struct, on two queues. */

#include "tests/rules/cases.h"

struct state {
  int u[N], v[N], step;
};
struct field {
  int count, *now, *next, step;
};

/* Runs twice: `first` is the queue to await first. */
#define IN_EITHER_ORDER(name)       \
  static void name##_on(int first); \
  CASE(name) {                      \
    name##_on(1);                   \
    name##_on(2);                   \
  }                                 \
  static void name##_on(int first)

OUT_OF_LINE void fill(int* array, int from, int q) {
#pragma acc parallel loop present(array[0 : N]) async(q)
  for (int i = 0; i < N; ++i) array[i] = from + i;
}

IN_EITHER_ORDER(each_kernel_names_its_member) {
  struct state s = {0};
#pragma acc enter data copyin(s.u)
#pragma acc enter data copyin(s.v)
#pragma acc parallel loop present(s.u) async(1)
  for (int i = 0; i < N; ++i) s.u[i] = 1 + i;
#pragma acc parallel loop present(s.v) async(2)
  for (int i = 0; i < N; ++i) s.v[i] = 2 + i;
  acc_wait(first);
  acc_wait_all();
#pragma acc exit data copyout(s.u, s.v)
  CHECK(counts_from(1, s.u, N) && counts_from(2, s.v, N));
}

IN_EITHER_ORDER(member_is_busy_as_another_is_named) {
  struct state s = {0};
#pragma acc enter data copyin(s.u, s.v)
  fill(s.u, 1, 1);
#pragma acc parallel loop present(s.v) async(2)
  for (int i = 0; i < N; ++i) s.v[i] = 2 + i;
  acc_wait(first);
  acc_wait_all();
#pragma acc exit data copyout(s.u, s.v)
  CHECK(counts_from(1, s.u, N) && counts_from(2, s.v, N));
}

IN_EITHER_ORDER(member_is_used_after_another_was_named) {
  struct state s = {0};
#pragma acc enter data copyin(s.u, s.v)
#pragma acc parallel loop present(s.v) async(2)
  for (int i = 0; i < N; ++i) s.v[i] = 2 + i;
  fill(s.u, 1, 1);
  acc_wait(first);
  acc_wait_all();
#pragma acc exit data copyout(s.u, s.v)
  CHECK(counts_from(1, s.u, N) && counts_from(2, s.v, N));
}

IN_EITHER_ORDER(pointer_members_are_named) {
  struct field f = {N, case_array(0), case_array(0), 0};
#pragma acc enter data copyin(f.now[0 : N], f.next[0 : N])
  f.step = 1;
#pragma acc parallel loop present(f.now[0 : N]) async(1)
  for (int i = 0; i < N; ++i) f.now[i] += f.step;
  f.step = 2;
#pragma acc parallel loop present(f.next[0 : N]) async(2)
  for (int i = 0; i < N; ++i) f.next[i] += f.step;
  acc_wait(first);
  acc_wait_all();
#pragma acc exit data copyout(f.now[0 : N], f.next[0 : N])
  CHECK(counts_from(1, f.now, N) && counts_from(2, f.next, N));
}

IN_EITHER_ORDER(parent_is_implicit) {
  struct field f = {N, case_array(0), case_array(0), 1};
#pragma acc enter data copyin(f.now[0 : N], f.next[0 : N])
#pragma acc parallel loop async(1)
  for (int i = 0; i < N; ++i) f.now[i] += f.step;
#pragma acc parallel loop async(2)
  for (int i = 0; i < N; ++i) f.next[i] += f.step;
  acc_wait(first);
  acc_wait_all();
#pragma acc exit data copyout(f.now[0 : N], f.next[0 : N])
  CHECK(counts_from(1, f.now, N) && counts_from(1, f.next, N));
}

IN_EITHER_ORDER(parent_is_present_and_kernels_copy_members) {
  struct field f = {N, case_array(0), case_array(0), 1};
#pragma acc enter data copyin(f)
#pragma acc parallel loop copy(f.now[0 : N]) async(1)
  for (int i = 0; i < N; ++i) f.now[i] += f.step;
#pragma acc parallel loop copy(f.next[0 : N]) async(2)
  for (int i = 0; i < N; ++i) f.next[i] += f.step;
  acc_wait(first);
  acc_wait_all();
#pragma acc exit data copyout(f)
  CHECK(counts_from(1, f.now, N) && counts_from(1, f.next, N));
}

IN_EITHER_ORDER(kernels_copy_blocks_of_one_member) {
  struct field f = {N, case_array(0), NULL, 1};
#pragma acc enter data copyin(f)
  for (int q = 1; q <= 2; ++q) {
    const int from = (q - 1) * N / 2;
#pragma acc parallel loop copy(f.now[from : N / 2]) async(q)
    for (int i = from; i < from + N / 2; ++i) f.now[i] += f.step;
  }
  acc_wait(first);
  acc_wait_all();
#pragma acc exit data copyout(f)
  CHECK(counts_from(1, f.now, N));
}

IN_EITHER_ORDER(kernels_copy_blocks_without_the_parent) {
  struct field f = {N, case_array(0), NULL, 1};
  for (int q = 1; q <= 2; ++q) {
    const int from = (q - 1) * N / 2;
#pragma acc parallel loop copy(f.now[from : N / 2]) async(q)
    for (int i = from; i < from + N / 2; ++i) f.now[i] += f.step;
  }
  acc_wait(first);
  acc_wait_all();
  CHECK(counts_from(1, f.now, N));
}

IN_EITHER_ORDER(two_kernels_name_one_entered_array) {
  struct field f = {N, case_array(0), NULL, 1};
  acc_copyin(&f, sizeof f);
  acc_copyin(f.now, BYTES);
  for (int q = 1; q <= 2; ++q) {
    const int from = (q - 1) * N / 2;
#pragma acc parallel loop present(f.now[0 : N]) async(q)
    for (int i = from; i < from + N / 2; ++i) f.now[i] += f.step;
  }
  acc_wait(first);
  acc_wait_all();
  acc_copyout(f.now, BYTES);
  acc_delete(&f, sizeof f);
  CHECK(counts_from(1, f.now, N));
}
