/* What `async` defers, and what it must not. */

#include <complex.h>

#include "tests/rules/cases.h"

CASE(table_changes_at_once) {
  int a[N];
  count_from(0, a, N);
#pragma acc enter data copyin(a) async(1)
  CHECK(PRESENT(a));
#pragma acc parallel loop async(1)
  for (int i = 0; i < N; ++i) a[i] += 1;
#pragma acc exit data copyout(a) async(1)
  CHECK(!PRESENT(a));
#pragma acc wait(1)
  CHECK(counts_from(1, a, N));
}

CASE(wait_clauses_order_queues) {
  int a[N];
  count_from(0, a, N);
#pragma acc enter data copyin(a) async(1)
#pragma acc parallel loop async(2) wait(1)
  for (int i = 0; i < N; ++i) a[i] *= 2;
#pragma acc wait(2) async(3)
#pragma acc parallel loop async(3)
  for (int i = 0; i < N; ++i) a[i] -= i;
#pragma acc parallel loop async wait
  for (int i = 0; i < N; ++i) a[i] += 5;
#pragma acc update self(a) async(70000) wait
#pragma acc exit data delete (a) async(5) wait(1, 70000)
  acc_wait(5);
  CHECK(counts_from(5, a, N));
}

CASE(synchronous_work_follows_every_queue) {
  int a[N];
  count_from(0, a, N);
#pragma acc data copy(a)
  {
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; ++i) a[i] += 1;
  }
  CHECK(counts_from(1, a, N));
}

CASE(construct_on_the_host_honours_wait) {
  int a[N];
  volatile int no = 0;
  count_from(0, a, N);
#pragma acc parallel loop async(1)
  for (int i = 0; i < N; ++i) a[i] *= 2;
#pragma acc parallel loop if (no) wait(1)
  for (int i = 0; i < N; ++i) a[i] -= i;
  CHECK(counts_from(0, a, N) && acc_async_test(1));
}

CASE(copies_chain_through_the_host) {
  int small[N], large[4096], sum = 0;
  count_from(0, small, N);
  count_from(0, large, 4096);
  for (int step = 0; step < 3; ++step) {
#pragma acc parallel loop async(1) reduction(+ : sum)
    for (int i = 0; i < N; ++i) sum += ++small[i] - large[i]++;
  }
#pragma acc wait
  CHECK(counts_from(3, small, N) && counts_from(3, large, N) && sum == 3 * N);
}

#define LAUNCH_WITH_PRIVATE_ARRAY(out, first, count)                 \
  do {                                                               \
    int values[count];                                               \
    count_from(first, values, count);                                \
    _Pragma("acc serial firstprivate(values) present(out) async(1)") \
        out[first] = values[count - 1];                              \
    explicit_bzero(values, sizeof values);                           \
  } while (0)

CASE(firstprivate_arrays_have_their_values_at_the_launch) {
  int out[3];
#pragma acc data copyout(out)
  {
    LAUNCH_WITH_PRIVATE_ARRAY(out, 0, 8);
    LAUNCH_WITH_PRIVATE_ARRAY(out, 1, 100);
    LAUNCH_WITH_PRIVATE_ARRAY(out, 2, 20000);
#pragma acc wait
  }
  CHECK(out[0] == 7 && out[1] == 100 && out[2] == 20001);
}

OUT_OF_LINE void launch_with_locals(int* p, int by, double complex z) {
  int i;
#pragma acc kernels async(1)
  for (i = 2; i < 10; ++i) p[i] += by + (int)cimag(z);
}

OUT_OF_LINE void launch_in_a_section(int* p, double complex z) {
#pragma acc data present(p[2 : 8])
  {
#pragma acc kernels async(1)
    for (int i = 2; i < 10; ++i) p[i] += (int)cimag(z);
  }
}

OUT_OF_LINE int stack_survives_the_wait(void) {
  volatile int canary[1024];
  for (int i = 0; i < 1024; ++i) canary[i] = -1;
  acc_wait_all();
  for (int i = 0; i < 1024; ++i) {
    if (canary[i] != -1) return 0;
  }
  return 1;
}

CASE(kernels_writes_nothing_into_a_dead_frame) {
  int* p = new_array(0);
  acc_copyin(p, BYTES);
  launch_with_locals(p, 1, 2 * I);
  CHECK(stack_survives_the_wait());
  acc_copyout(p, BYTES);
  acc_copyin(p + 2, 8 * sizeof(int));
  launch_in_a_section(p, 4 * I);
  CHECK(stack_survives_the_wait());
  acc_copyout(p + 2, 8 * sizeof(int));
  CHECK(counts_from(9, p + 2, 8));
  free(p);
}

struct view {
  int count;
  int* data;
};

OUT_OF_LINE void launch_with_local_struct(int* p) {
  struct view view = {N, p};
#pragma acc parallel loop present(view.data[0 : N]) async(1)
  for (int i = 0; i < view.count; ++i) view.data[i] += 1;
  explicit_bzero(&view, sizeof view);
}

CASE(unnamed_members_have_their_values_at_the_launch) {
  int* p = new_array(0);
  acc_copyin(p, BYTES);
  launch_with_local_struct(p);
  CHECK(stack_survives_the_wait());
  acc_copyout(p, BYTES);
  CHECK(counts_from(1, p, N));
  free(p);
}

CASE(polling_makes_progress) {
  int a[N];
  count_from(0, a, N);
  acc_copyin_async(a, BYTES, 4);
#pragma acc parallel loop async(4)
  for (int i = 0; i < N; ++i) a[i] += 1;
  acc_copyout_async(a, BYTES, 4);
  while (!acc_async_test(4)) continue;
  CHECK(counts_from(1, a, N));
}
