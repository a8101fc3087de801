// Writes that a schedule or a data clause must not lose.

#include "tests/support/check.h"

enum { N = 100, M = 64 };

// Each thread has its own copy, so one thread must fill all of it.
static void firstprivate_work_array(void) {
  double t[M] = {0};
  double r[N];
#pragma acc parallel loop gang firstprivate(t) copyout(r)
  for (int i = 0; i < N; ++i) {
    for (int j = 0; j < M; ++j) t[j] = i + j;
    r[i] = t[M - 1];
  }
  for (int i = 0; i < N; ++i) CHECK(r[i] == i + M - 1);
}

static void through_a_pointer_in_another_launch(void) {
  double a[N] = {0};
  double b[N];
  double* p = a;
#pragma acc kernels
  {
    for (int i = 0; i < N; ++i) p[i] = 1;
    for (int i = 0; i < N; ++i) b[i] = a[i];
  }
  for (int i = 0; i < N; ++i) CHECK(a[i] == 1 && b[i] == 1);
}

int main(void) {
  firstprivate_work_array();
  through_a_pointer_in_another_launch();
}
