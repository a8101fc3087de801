// Inside data copy(v[500:100]) the kernel writes that section, though v[0:100]
// is present too.
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  double* v = calloc(1000, sizeof *v);
#pragma acc enter data copyin(v[0:100])
#pragma acc data copy(v[500:100])
#pragma acc parallel loop
  for (int i = 500; i < 600; i++) v[i] = 1;
  printf("expected 1, got %g\n", v[550]);
  return v[550] != 1;
}
