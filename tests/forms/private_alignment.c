// A lane's private doubles lie on its stack, beside an odd number of ints.

#include "tests/support/check.h"

int main(void) {
  double* work = malloc(4 * sizeof(double));
  double picked[4];
#pragma acc parallel loop private(work[0 : 4]) copyout(picked)
  for (int j = 0; j < 4; ++j) {
    int order[9];
    for (int i = 0; i < 9; ++i) order[i] = i * j % 4;
    for (int i = 0; i < 4; ++i) work[i] = i * j;
    picked[j] = work[order[j]];
  }
  for (int j = 0; j < 4; ++j) CHECK(picked[j] == j * j % 4 * j);
  free(work);
}
