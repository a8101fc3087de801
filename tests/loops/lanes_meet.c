// The checks for overlap make GCC give the workers' loop two entries. Left so,
// its lanes never meet again on a GPU, and the kernel hangs.

#include <string.h>

#include "tests/support/check.h"

enum { N = 45, M = 37, W = 2 * N + 8, kSize = W * W };

#define NEST                                                              \
  for (k = 1; k <= 2; ++k) {                                              \
    for (j = 1; j <= m; ++j) {                                            \
      a[(j + 3) * w + 2 * k + 3] =                                        \
          (2 * a[(j + 3) * w + j + 3] + b[(k + 3) * w + k + 3]) & 255;    \
      for (i = 1; i <= n; ++i) {                                          \
        unused = b[(2 * j + 3) * w + 2 * i + 4] + a[(j + 3) * w + i + 3]; \
      }                                                                   \
    }                                                                     \
  }

__attribute__((noipa)) static int on_device(int* a, int* b, int n, int m,
                                            int w) {
  int i, j = 0, k, unused;
#pragma acc kernels copy(a[0 : kSize]) copyin(b[0 : kSize])
  { NEST }
  return j;
}

static int on_host(int* a, const int* b, int n, int m, int w) {
  int i, j = 0, k, unused;
  NEST return j;
}

int main(void) {
  static int got[kSize], want[kSize], b[kSize];
  for (int i = 0; i < kSize; ++i) got[i] = want[i] = b[i] = i * 7 % 256;
  CHECK(on_device(got, b, N, M, W) == on_host(want, b, N, M, W));
  CHECK(memcmp(got, want, sizeof got) == 0);
}
