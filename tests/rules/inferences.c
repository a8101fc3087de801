/* What plain GCC leaves open. libacc gets it right, or stops and names the
   wrappers. Each case runs in a child. */

#include <openacc.h>
#include <stdint.h>
#include <stdlib.h>

#include "tests/support/children.h"

enum { N = 100 };
#define NAMES_WRAPPERS(function, words) REFUSED(function, words "*acc-gcc")

static void address_in_an_integer(void) {
  double a[N] = {0};
  uintptr_t key = (uintptr_t)a, seen = 0;
#pragma acc data copy(a)
#pragma acc serial copyout(seen)
  seen = key;
}

static void distance_of_two_pointers(void) {
  double a[N] = {0}, *begin = a + 1, *end = a + N;
  long distance = 0;
#pragma acc data copy(a)
#pragma acc serial copyout(distance)
  distance = end - begin;
  CHECK(distance == N - 1);
}

static void empty_section_below_other_data(void) {
  static struct { double low[N], high[N]; } s;
  volatile int none = 0;
  const int n = none;
  double *p = s.low, *end = p + n, *high = s.high;
  long distance = -1;
#pragma acc data copy(high[0 : N])
#pragma acc serial copyin(p[0 : n]) copyout(distance)
  distance = end - p;
  CHECK(distance == 0);
}

static void one_based_slices_of_a_workspace(void) {
  static double work[2 * N + 1] = {0, 1};
  double *a = work, *b = work + N;
#pragma acc data copyin(a[1 : N]) copy(b[1 : N])
#pragma acc parallel loop
  for (int i = 1; i <= N; ++i) b[i] = a[i] + 2;
  CHECK(b[1] == 3 && b[N] == 2);
}

static void ghost_cells(void) {
  static double work[2 * (N + 2)] = {1};
  double *a = work + 1, *b = work + N + 3;
#pragma acc data copyin(a[-1 : N + 2]) copy(b[-1 : N + 2])
#pragma acc parallel loop
  for (int i = -1; i <= N; ++i) b[i] = a[i] + 2;
  CHECK(b[-1] == 3 && b[N] == 2);
}

static void section_with_a_piece_below(void) {
  static double work[3 * N];
  double* v = work;
#pragma acc enter data copyin(v[0 : N])
#pragma acc data copy(v[2 * N : N])
#pragma acc parallel loop
  for (int i = 2 * N; i < 3 * N; ++i) v[i] = 1;
}

static void write_to_an_unnamed_member(void) {
  int data[N] = {1};
  struct {
    int scale;
    int* v;
    int done;
  } s = {5, data, 0};
#pragma acc serial copy(s.v[0 : N]) async(1)
  {
    s.v[0] *= s.scale;
    s.done = 1;
  }
#pragma acc wait
  CHECK(s.v == data && data[0] == 5 && s.done == 1);
}

static void members_far_apart(void) {
  static struct wide {
    double table[200000];
    double* x;
    double more[1000];
    double scale;
  } wide;
  static double x[N];
  struct wide* const p = &wide;
  p->x = x;
  p->scale = 2;
#pragma acc parallel loop copy(p->x[0 : N])
  for (int i = 0; i < N; ++i) p->x[i] = p->scale;
  CHECK(x[5] == 2);
}

struct tabled {
  double* x;
  int table[40 * N];
};

static void look_up(struct tabled* p) {
  double x[N];
  p->x = x;
  for (int i = 0; i < 40 * N; ++i) p->table[i] = i;
#pragma acc parallel loop copyout(p->x[0 : N])
  for (int i = 0; i < N; ++i) p->x[i] = p->table[40 * i];
  CHECK(x[N - 1] == 40 * (N - 1));
}

static void long_unnamed_member(void) {
  struct tabled local;
  look_up(&local);
}

static void long_member_above_a_named_one(void) {
  struct {
    int named[N];
    int table[40 * N];
  } s;
  for (int i = 0; i < 40 * N; ++i) s.table[i] = i;
#pragma acc parallel loop copyout(s.named)
  for (int i = 0; i < N; ++i) s.named[i] = s.table[40 * i];
  CHECK(s.named[N - 1] == 40 * (N - 1));
}

#pragma acc routine seq
__attribute__((noipa)) static int entry_of(const struct tabled* p, int i) {
  return p->table[i];
}

static void long_member_in_a_routine(void) {
  double x[N];
  struct tabled s = {x, {[40 * N - 1] = 7}};
#pragma acc serial copyout(s.x[0 : 1])
  s.x[0] = entry_of(&s, 40 * N - 1);
  CHECK(x[0] == 7);
}

static void named_member_with_no_end_in_sight(void) {
  struct tabled* const p = calloc(32 << 20, 1);
#pragma acc parallel loop copy(p->table[0 : 40 * N])
  for (int i = 1; i < 40 * N; ++i) p->table[i] = i;
  CHECK(p->table[5] == 5);
}

static void unnamed_member_with_no_end_in_sight(void) {
  look_up(malloc(32 << 20));
}

/* With n = 257, its bytes look like a descriptor of rank 1. */
static void struct_like_a_descriptor(void) {
  enum { kCount = 257 };
  static double u[kCount], f[kCount];
  struct {
    double *u, *f, h;
    int level, n;
    double rest[4];
  } g = {u, f, 0.1, 0, kCount, {0}};
#pragma acc data copyin(u) copyout(g.f[0 : kCount])
#pragma acc parallel loop copyin(g)
  for (int i = 0; i < g.n; ++i) g.f[i] = 2;
  CHECK(f[1] == 2);
}

static void update_in_both_directions(void) {
  int a[N] = {1}, *p = a, *q = a;
#pragma acc enter data copyin(a)
#pragma acc update device(p[0 : N]) self(q[0 : N])
}

static void present_pointer_of_an_absent_struct(void) {
  int data[N] = {0};
  struct {
    int scale;
    int* v;
  } s = {5, data};
#pragma acc enter data copyin(s.scale, s.v[0 : N])
#pragma acc serial present(s.scale, s.v)
  s.v[1] = s.scale;
#pragma acc exit data copyout(s.v[0 : N]) delete(s.scale)
  CHECK(data[1] == 5);
}

static void finalize_of_a_declared_local(void) {
  int a[N] = {0};
#pragma acc declare copy(a)
  acc_copyin(a, sizeof a);
  acc_delete_finalize(a, sizeof a);
  CHECK(acc_is_present(a, sizeof a));
}

static void declares(void) {
  double a[8 * N];
#pragma acc declare copyin(a)
  __asm__ volatile("" : : "r"(a) : "memory");
}

static void reuses_its_frame(void) {
  double b[4 * N] = {0};
#pragma acc enter data copyin(b[N : N])
}

static void two_functions_from_one_call(void) {
  static void (*volatile const steps[])(void) = {declares, reuses_its_frame};
  for (volatile int i = 0; i < 2; ++i) steps[i]();
}

static const struct Expectation kCases[] = {
    NAMES_WRAPPERS(update_in_both_directions, "which comes first"),
    PASSES(present_pointer_of_an_absent_struct),
    PASSES(finalize_of_a_declared_local),
    NAMES_WRAPPERS(two_functions_from_one_call, "has returned"),
    NAMES_WRAPPERS(address_in_an_integer, "is a pointer"),
    PASSES(distance_of_two_pointers),
    PASSES(empty_section_below_other_data),
    PASSES(one_based_slices_of_a_workspace),
    PASSES(ghost_cells),
    NAMES_WRAPPERS(section_with_a_piece_below, "which section"),
    PASSES(write_to_an_unnamed_member),
    PASSES(members_far_apart),
    PASSES(long_unnamed_member),
    PASSES(long_member_above_a_named_one),
    PASSES(long_member_in_a_routine),
    PASSES(named_member_with_no_end_in_sight),
    NAMES_WRAPPERS(unnamed_member_with_no_end_in_sight, "size of the struct"),
    PASSES(struct_like_a_descriptor),
    {0}};

int main(void) { return check_each(kCases); }
