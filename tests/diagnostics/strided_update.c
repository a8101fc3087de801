// Fetches the one column that the kernel has written. The checker must not take
// the unwritten gaps for part of the transfer.

#include <accx.h>
#include <openacc.h>

enum { kSize = 16 };
static double grid[kSize][kSize];

int main(void) {
  const accx_section column = {
      grid, sizeof(double), 2, {{kSize, 0, kSize, 1}, {kSize, 0, 1, 1}}};
#pragma acc data create(grid)
  {
#pragma acc parallel loop
    for (int i = 0; i < kSize; ++i) grid[i][0] = i;
    accx_update_self(&column, acc_async_sync);
  }
  return grid[kSize - 1][0] == kSize - 1 ? 0 : 1;
}
