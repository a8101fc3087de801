// Loops that OpenACC allows and GCC refuses.

#include <array>

#include "tests/support/check.h"

int main() {
  std::array<int, 8> values = {};
  int grid[4][8] = {};  // NOLINT: a range may be a plain array.
#pragma acc parallel loop copy(values)
  for (int& value : values) value = 1;
#pragma acc parallel loop copy(grid)
#pragma GCC ivdep
  for (int j = 3; j != -1; --j) {
#pragma acc loop vector
    for (auto& cell : grid[j]) {
      cell = j;
    }
#pragma acc loop seq
    for (int i = 1; i < 8; i *= 2) grid[j][i] += 10;
#pragma acc loop seq
    for (int i = 0; i < 8; ++i) {
      if (i > j) break;
      grid[j][i] += 100;
    }
  }
  CHECK(values[0] == 1 && values[7] == 1);
  CHECK(grid[0][0] == 100 && grid[2][2] == 112 && grid[2][3] == 2 &&
        grid[3][4] == 13);

  int root = 0;
  int square = -1;
#pragma acc kernels loop seq private(square) copy(root)
  for (;; ++root) {
    square = root * root;
    if (square >= 81) break;
  }
  CHECK(root == 9 && square == -1);
}
