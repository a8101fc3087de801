// A kernel reads its captured pointers as parameters. One that leads to a small
// array, which travels with the launch, must still be right on every path.

#include "tests/support/check.h"

enum { kSize = 300 };

// In `kernels`, a scalar may be the host's or a device copy.
static void ReadScalars(void) {
  static int a[kSize];
  static int there = 5;
  static double here = 2;
#pragma acc enter data copyin(there)
  there = 0;
#pragma acc kernels
  for (int i = 0; i < kSize; ++i) a[i] = there + (int)here;
#pragma acc exit data delete(there)
  CHECK(a[kSize - 1] == 7);
}

int main(void) {
  ReadScalars();
  static int a[kSize];
#pragma acc data copy(a)
  for (int round = 1; round <= 20; ++round) {
    const int weights[3] = {round, 2 * round, 3 * round};
    int total = 0;
#pragma acc parallel loop copyin(weights) reduction(+ : total)
    for (int i = 0; i < kSize; ++i) total += weights[i % 3];
    CHECK(total == 2 * kSize * round);
#pragma acc parallel loop copyin(weights) async(1)
    for (int i = 0; i < kSize; ++i) a[i] += weights[i % 3];
#pragma acc wait(1)
#pragma acc parallel loop firstprivate(weights)
    for (int i = 0; i < kSize; ++i) a[i] += weights[0];
  }
  for (int i = 0; i < kSize; ++i) CHECK(a[i] == 210 * (i % 3 + 2));
  return 0;
}
