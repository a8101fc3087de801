/* A routine uses, with no clause, a pointer into data that its caller put on
   the device. Right: the kernel works on the device copy; the host's pointer
   and data are untouched. */
#include "check.h"
static void scale(double* v, int n, double by) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) v[i] *= by;
}
int main(void) {
  enum { N = 256 };
  double* all = malloc(N * sizeof *all);
  for (int i = 0; i < N; i++) all[i] = i;
#pragma acc enter data copyin(all[0:N])
  scale(all + 100, 50, 2);
  CHECK(all[120] == 120);
#pragma acc exit data copyout(all[0:N])
  for (int i = 0; i < N; i++)
    CHECK(all[i] == (i >= 100 && i < 150 ? 2 * i : i));
}
