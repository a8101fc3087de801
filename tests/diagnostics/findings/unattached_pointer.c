/* Maps a struct and its member's target apart, and writes through the member.
 */
#include <openacc.h>

static double rho[64];
static struct {
  int n;
  double* p;
} grid = {64, rho};

int main(int argc, char** argv) {
  const int fixed = argc > 1;
#pragma acc enter data copyin(grid)
#pragma acc enter data copyin(rho)
  if (fixed) acc_attach((void**)&grid.p);
#pragma acc parallel loop present(grid)
  for (int i = 0; i < grid.n; i++) grid.p[i] = 1;
  acc_detach((void**)&grid.p);
#pragma acc exit data copyout(rho) delete(grid)
  return 0;
}
