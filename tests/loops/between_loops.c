// What stands between two loops must run once for each iteration of the outer
// one, and a check for overlap must not rest on a value that the loop changes.

#include "tests/support/check.h"

enum { kSize = 40 };

static void AroundAnInnerLoop(int columns) {
  static int a[kSize][kSize];
  int rows = 0;
  int last = -1;
#pragma acc kernels
  for (int j = 0; j < kSize; ++j) {
    rows += 1;
    for (int i = 0; i < columns; ++i) a[j][i] = 1;
  }
#pragma acc kernels
  for (int j = 0; j < kSize; ++j) {
    last = j;
    for (int i = 0; i < columns; ++i) a[j][i] += last;
  }
  CHECK(rows == kSize && last == kSize - 1);
  CHECK(columns == 0 || a[7][columns - 1] == 8);
}

__attribute__((noipa)) static void Shift(int* to, const int* from,
                                         const int* distance, int n) {
#pragma acc kernels copy(to[:4 * n])
  for (int i = 0; i < n; ++i) to[i] += from[i + *distance];
}

static void OverwritingTheDistance(void) {
  enum { kCount = 200 };
  static int a[4 * kCount];
  for (int i = 0; i < 4 * kCount; ++i) a[i] = i;
  a[0] = 1;
  a[1] = 2 * kCount;
  Shift(a, a, a, kCount);
  for (int i = 2; i < kCount; ++i) CHECK(a[i] == 2 * i + 2 * kCount + 1);
}

int main(void) {
  AroundAnInnerLoop(0);
  AroundAnInnerLoop(kSize);
  OverwritingTheDistance();
  return 0;
}
