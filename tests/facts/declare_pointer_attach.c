// enter data copyin(p[0:n]) attaches the declare global p, so a routine writes
// the device array.
#include <stdio.h>
#include <stdlib.h>
double* p;
#pragma acc declare create(p)
#pragma acc routine seq
void set(int i) { p[i] = 2; }
int main(void) {
  p = calloc(100, 8);
#pragma acc update device(p)
#pragma acc enter data copyin(p[0:100])
#pragma acc parallel loop
  for (int i = 0; i < 100; i++) set(i);
#pragma acc exit data copyout(p[0:100])
  printf("expected 2, got %g\n", p[5]);
  return p[5] != 2;
}
