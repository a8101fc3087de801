/* The rows of a matrix are entered one by one, after their pointers.
   Each row is attached, so the kernel writes the device's rows and not the
   host's. */
#include <stdlib.h>

#include "tests/support/check.h"
int main(void) {
  int rows = 4, columns = 6;
  float** t = malloc(rows * sizeof *t);
  for (int r = 0; r < rows; r++) t[r] = calloc(columns, sizeof **t);
#pragma acc enter data copyin(t[0:rows])
  for (int r = 0; r < rows; r++) {
#pragma acc enter data copyin(t[r][0:columns])
  }
#pragma acc parallel loop present(t[0:rows])
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c++) t[r][c] = r + c;
  CHECK(t[3][5] == 0);
  for (int r = 0; r < rows; r++) {
#pragma acc exit data copyout(t[r][0:columns])
  }
#pragma acc exit data delete(t[0:rows])
  CHECK(t[3][5] == 8);
}
