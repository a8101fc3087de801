/* Deletes an array by its address while a member still points at it. */
#include <openacc.h>

static double rho[64];
static struct {
  int n;
  double* p;
} grid = {64, rho};

int main(int argc, char** argv) {
  const int fixed = argc > 1;
#pragma acc enter data copyin(grid)
#pragma acc enter data copyin(grid.p[0:64])
  if (fixed) {
#pragma acc exit data delete(grid.p[0:64])
  } else {
    acc_delete(rho, sizeof rho);
  }
#pragma acc exit data delete(grid) finalize
  return 0;
}
