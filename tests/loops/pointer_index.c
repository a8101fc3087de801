// A pointer may be the index of a loop that has launches inside it.

#include "tests/support/check.h"

int main(void) {
  int cells[40] = {0};
  int* first = cells;
#pragma acc kernels loop seq copy(cells)
  for (int* row = first; row < first + 40; row += 20) {
    for (int i = 0; i < 20; ++i) row[i] = 7;
  }
  CHECK(cells[0] == 7 && cells[39] == 7);
}
