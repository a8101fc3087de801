// f = 2 for every n. With n = 257, the bytes of g look like a Fortran
// descriptor.
#include <stdio.h>
#include <stdlib.h>
struct grid {
  double *u, *f;
  double h;
  int level, n;
  double omega, tol, t, dt;
};
static int run(int n) {
  struct grid g = {calloc(n, 8), calloc(n, 8), 0.1, 0, n, 0, 0, 0, 0};
  double* u = g.u;
#pragma acc data copyin(u[0:n]) copyout(g.f[0:n])
#pragma acc parallel loop copyin(g)
  for (int i = 0; i < g.n; i++) g.f[i] = 2;
  if (g.f[1] != 2) printf("n = %d: expected 2, got %g\n", n, g.f[1]);
  return g.f[1] != 2;
}
int main(void) { return run(256) | run(257) | run(1000) | run(1025); }
