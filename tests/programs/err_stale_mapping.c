/* A buffer is recycled without exit data; a larger object then lands on the
   same address. Right: a "partly present" error naming the requested range AND
   the old range; it should also give the old mapping's counts and both call
   sites. */
#include "check.h"
static double arena[4096]; /* stands in for malloc returning the same address */
static void body(void) {
  acc_copyin(arena, 1000 * sizeof(double));
  acc_copyin(arena, 3000 * sizeof(double));
}
int main(void) {
  expect_error(body);
  CHECK(says_range(arena, 24000));
  CHECK(says_range(arena, 8000));
}
