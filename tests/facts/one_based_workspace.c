// Two 1-based arrays cut from one workspace give b = 2 inside data
// copyin(a[1:n]) copy(b[1:n]).
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  const int n = 100;
  double* work = calloc(2 * n + 1, 8);
  double *a = work, *b = work + n;
  for (int i = 1; i <= n; i++) a[i] = 1;
#pragma acc data copyin(a[1:n]) copy(b[1:n])
#pragma acc parallel loop
  for (int i = 1; i <= n; i++) b[i] = 2 * a[i];
  printf("expected 2 2, got %g %g\n", b[1], b[n]);
  return b[1] != 2 || b[n] != 2;
}
