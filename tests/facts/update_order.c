/* 2.14.4: "The updates are done in the order in which they appear on the
 * directive." */
#include <openacc.h>
#include <stdio.h>
int main(void) {
  int a[8] = {1}, *p = a, *q = a;
#pragma acc enter data copyin(a)
  a[0] = 2;
#pragma acc update device(p[0:8]) self(q[0:8])
  int first = a[0];
  a[0] = 3;
#pragma acc update self(q[0:8]) device(p[0:8])
  printf("%d (want 2), %d (want 2)\n", first, a[0]);
  return first != 2 || a[0] != 2;
}
