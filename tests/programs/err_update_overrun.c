/* update runs past the end of a mapped block that was mapped together with a
   neighbour. Right: a "partly present" error naming both ranges; the neighbour
   is never overwritten. */
#include "check.h"
static int a[2048], b[2048];
static void body(void) {
#pragma acc data copyin(a[0:1000], b[0:2000])
  {
#pragma acc update device(a[0:1500])
  }
}
int main(void) {
  expect_error(body);
  CHECK(says_range(a, 6000));
  CHECK(says_range(a, 4000));
}
