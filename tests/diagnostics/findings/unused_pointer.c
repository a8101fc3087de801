/* A construct copies in a struct with a host address, and leaves that alone. */
static double rho[64];
static struct {
  int n;
  double* p;
} grid = {64, rho};

int main(int argc, char** argv) {
  if (argc > 1) grid.p = 0;
#pragma acc data copy(rho)
#pragma acc parallel loop copyin(grid)
  for (int i = 0; i < grid.n; i++) rho[i] = 1;
  return 0;
}
