/* Pointers that no clause names, and wholes of which a section is present. */

#include <stdint.h>

#include "tests/rules/cases.h"

OUT_OF_LINE void add_in_parallel(int* p, int count) {
#pragma acc parallel loop
  for (int i = 0; i < count; ++i) p[i] += 1;
}

OUT_OF_LINE void add_in_kernels(int* p, int count) {
  int* const before = p;
#pragma acc kernels
  for (int i = 0; i < count; ++i) p[i] += 1;
  CHECK(p == before);
}

OUT_OF_LINE void add_on_a_queue(int* p, int count) {
#pragma acc kernels async(1)
  for (int i = 0; i < count; ++i) p[i] += 1;
}

OUT_OF_LINE void add_up_to(int* begin, const int* end) {
#pragma acc serial
  for (int* p = begin; p != end; ++p) *p += 1;
}

CASE(bare_pointer_is_translated) {
  int* p = new_array(0);
#pragma acc enter data copyin(p[0 : N])
  add_in_parallel(p, 4);
  add_in_parallel(p + 4, N - 4);
  add_in_kernels(p, N);
  add_up_to(p, p + N);
  add_on_a_queue(p, N);
  scribble_on_stack();
#pragma acc wait
  CHECK(counts_from(0, p, N));
#pragma acc exit data copyout(p[0 : N])
  CHECK(counts_from(4, p, N));
  free(p);
}

CASE(bare_pointer_into_the_constructs_own_data) {
  int small[N + 1], large[100 * N];
  int* p = count_from(0, small, N);
  int* q = count_from(0, large, 100 * N);
  int* end = small + N;
#pragma acc serial copy(small[0 : N], large)
  {
    for (int* it = p; it != end; ++it) *it += 1;
    q[1] = small[1] + large[5];
  }
  CHECK(counts_from(1, small, N) && large[1] == 7);
}

static int* global_pointer;

CASE(bare_global_pointer_is_translated) {
  global_pointer = new_array(0);
  int* const before = global_pointer;
  acc_copyin(before, BYTES);
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) global_pointer[i] += 1;
#pragma acc kernels
  for (int i = 0; i < N; ++i) global_pointer[i] += 1;
  CHECK(global_pointer == before && counts_from(0, before, N));
  acc_copyout(before, BYTES);
  CHECK(counts_from(2, before, N));
  free(before);
}

CASE(other_values_are_left_alone) {
  int a[N] = {0};
  int* absent = a;
  uintptr_t count = 4096, seen[2];
#pragma acc serial copyout(seen)
  {
    seen[0] = (uintptr_t)absent;
    seen[1] = count;
  }
  CHECK(seen[0] == (uintptr_t)a && seen[1] == 4096);
}

CASE(swapped_pointers_follow_their_data) {
  int *now = new_array(0), *next = new_array(0);
#pragma acc data copy(now[0 : N], next[0 : N])
  for (int step = 0; step < 3; ++step) {
#pragma acc parallel loop
    for (int i = 0; i < N; ++i) next[i] = now[i] + 1;
    int* const old = now;
    now = next;
    next = old;
  }
  CHECK(counts_from(3, now, N) && counts_from(2, next, N));
  free(now);
  free(next);
}

CASE(whole_array_stands_for_its_section) {
  int a[N];
  count_from(0, a, N);
#pragma acc data copy(a[1 : 4])
  {
#pragma acc parallel loop
    for (int i = 1; i < 5; ++i) a[i] += 10;
#pragma acc kernels async
    for (int i = 1; i < 5; ++i) a[i] += 10;
#pragma acc wait
    CHECK(counts_from(0, a, N));
  }
  CHECK(a[0] == 0 && counts_from(21, a + 1, 4) && a[5] == 5);
}

CASE(base_below_its_section_is_biased) {
  int *p = new_array(0), *q = new_array(100);
#pragma acc data copy(p[2 : 8]) copyin(q[3 : 9])
  {
#pragma acc parallel loop
    for (int i = 2; i < 10; ++i) p[i] = q[i + 1];
  }
  CHECK(p[1] == 1 && counts_from(103, p + 2, 8) && p[10] == 10);
  free(p);
  free(q);
}

OUT_OF_LINE void add_to_rows(int columns, int (*m)[columns], int q) {
#pragma acc parallel loop collapse(2) async(q)
  for (int j = 0; j < 2; ++j)
    for (int i = 0; i < columns; ++i) m[j][i] += 1;
}

OUT_OF_LINE void add_default_present(int* restrict v, int q) {
#pragma acc parallel loop default(present) async(q)
  for (int i = 0; i < N; ++i) v[i] += 1;
}

OUT_OF_LINE void add_in_default_kernels(int* restrict v, int q) {
#pragma acc kernels default(present) async(q)
  for (int i = 0; i < N; ++i) v[i] += 1;
}

ON_BOTH(bare_pointers_of_every_form) {
  int* v = case_array(0);
  acc_copyin_async(v, BYTES, q);
  add_to_rows(N / 2, (void*)v, q);
  add_default_present(v, q);
  add_in_default_kernels(v, q);
  acc_copyout_async(v, BYTES, q);
  acc_wait(q);
  CHECK(counts_from(3, v, N));
}
