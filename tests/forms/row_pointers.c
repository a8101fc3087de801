/* A matrix kept as an array of row pointers, in a data clause and in an update.
   The pointers and the rows are mapped and attached, and only the named columns
   move. */
#include <stdlib.h>

#include "tests/support/check.h"
int main(void) {
  enum { kRows = 5, kColumns = 9 };
  double** t = malloc(kRows * sizeof *t);
  for (int r = 0; r < kRows; r++) t[r] = calloc(kColumns, sizeof **t);
  double* first = t[0];
#pragma acc data copy(t[0:kRows][0:kColumns])
  {
#pragma acc parallel loop collapse(2) present(t)
    for (int r = 0; r < kRows; r++)
      for (int c = 0; c < kColumns; c++) t[r][c] = 100 * r + c + 1;
    CHECK(t[3][4] == 0);
#pragma acc update self(t[1:3][4:2])
    CHECK(t[3][5] == 306 && t[3][6] == 0 && t[4][4] == 0);
  }
  CHECK(t[0] == first && t[4][8] == 409);
}
