// A kernel reads its captured pointers as parameters. One that leads to a small
// array, which travels with the launch, must still be right on every path.

#include "tests/support/check.h"

enum { kSize = 300 };

int main(void) {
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
