// Gangs of 1,024 threads, in kernels that take over 64 registers for a thread
// unless the driver's compiler is told the gang's size.

#include "tests/support/check.h"

enum { kCount = 1024, kTerms = 48, kOne = 7 };
static double terms[kTerms][kCount];
static double sums[kCount];

// Divides the terms by their sum, and reverses them: all are live at once.
#define NORMALISE(v, i, sum)                                  \
  double kept[kTerms];                                        \
  sum = 0;                                                    \
  _Pragma("GCC unroll 48") for (int t = 0; t < kTerms; t++) { \
    sum += kept[t] = v[t][i];                                 \
  }                                                           \
  _Pragma("GCC unroll 48") for (int t = 0; t < kTerms; t++) { \
    v[t][i] = kept[kTerms - 1 - t] / sum;                     \
  }

#pragma acc routine seq
__attribute__((noipa)) static double normalise(double v[][kCount], int i) {
  double sum;
  NORMALISE(v, i, sum)
  return sum;
}

static void in_the_kernel(int workers) {
#pragma acc parallel loop gang worker vector num_gangs(2) num_workers(8) \
    vector_length(128) copy(terms) copyout(sums)
  for (int i = 0; i < kCount; i++) {
    double sum;
    NORMALISE(terms, i, sum)
    sums[i] = sum;
  }
}

static void in_a_routine(int workers) {
#pragma acc parallel loop gang worker vector num_gangs(2) num_workers(32) \
    copy(terms) copyout(sums)
  for (int i = 0; i < kCount; i++) sums[i] = normalise(terms, i);
}

// 2.5.11: the implementation may use fewer workers.
static void with_workers_chosen_late(int workers) {
#pragma acc parallel loop gang worker vector num_gangs(2) num_workers(workers) \
    copy(terms) copyout(sums)
  for (int i = 0; i < kCount; i++) {
    double sum;
    NORMALISE(terms, i, sum)
    sums[i] = sum;
  }
}

__attribute__((noipa)) static void check(void (*run)(int), int workers) {
  for (int t = 0; t < kTerms; t++) {
    for (int i = 0; i < kCount; i++) terms[t][i] = t == kOne ? i + 1 : 0;
  }
  run(workers);
  for (int i = 0; i < kCount; i++) {
    CHECK(sums[i] == i + 1 && terms[kOne][i] == 0);
    CHECK(terms[kTerms - 1 - kOne][i] == 1);
  }
}

int main(void) {
  check(in_the_kernel, 0);
  check(in_a_routine, 0);
  check(with_workers_chosen_late, 33);
  return EXIT_SUCCESS;
}
