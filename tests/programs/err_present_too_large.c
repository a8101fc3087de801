/* A callee's present clause claims more elements than the caller mapped.
   Right: a "partly present" error naming both ranges and the call site. */
#include "check.h"
static double work[4096];
static void callee(double* w, int n) {
#pragma acc parallel loop present(w[0:n])
  for (int i = 0; i < 1; i++) w[i] = 1;
}
static void body(void) {
#pragma acc enter data create(work[0:125])
  callee(work, 3000);
}
int main(void) {
  expect_error(body);
  CHECK(says_range(work, 24000));
  CHECK(says_range(work, 1000));
}
