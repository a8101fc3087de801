// A reduction on a reference argument.
// The caller's variable gets the minimum. It shows only on a GPU.
#include <stdlib.h>

#include "tests/support/check.h"
__attribute__((noinline)) static void Smallest(const double* v, int n,
                                               double& least) {
#pragma acc parallel loop copyin(v[0:n]) reduction(min:least)
  for (int i = 0; i < n; i++) least = v[i] < least ? v[i] : least;
}
int main() {
  static double v[4000];
  for (int i = 0; i < 4000; i++) v[i] = 2 + abs(i - 1234);
  double least = 1e9;
  Smallest(v, 4000, least);
  CHECK(least == 2);
}
