/* A sparse product: each gang sums a row into a scalar that no clause of the
   construct names. The scalar is firstprivate, so gangs don't share it. It
   shows only on a GPU. */
#include <stdlib.h>

#include "tests/support/check.h"
enum { kRows = 3000, kWidth = 200 };
static double entry[kRows * kWidth], product[kRows];
int main(void) {
  double sum;
  for (int r = 0; r < kRows; r++) {
    for (int i = 0; i < kWidth; i++) entry[r * kWidth + i] = r;
  }
#pragma acc parallel loop gang num_workers(4) vector_length(32) copyin(entry) \
    copyout(product)
  for (int r = 0; r < kRows; r++) {
    sum = 0;
#pragma acc loop worker vector reduction(+:sum)
    for (int k = r * kWidth; k < (r + 1) * kWidth; k++) sum += entry[k];
    product[r] = sum;
  }
  for (int r = 0; r < kRows; r++) CHECK(product[r] == (double)r * kWidth);
}
