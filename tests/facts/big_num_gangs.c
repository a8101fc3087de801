/* A constant num_gangs above 65535 does not fit the image's 16-bit field, but
   the kernel is compiled for it. Every iteration runs. It shows only on a GPU.
 */
#include <stdio.h>
#ifndef G
#define G 70000
#endif
static char a[G];
int main(void) {
#pragma acc parallel loop gang num_gangs(G) copy(a)
  for (int i = 0; i < G; i++) a[i] = 1;
  int n = 0;
  for (int i = 0; i < G; i++) n += a[i];
  printf("%d of %d iterations ran\n", n, G);
  return n != G;
}
