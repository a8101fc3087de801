// copy(p->x[0:100]) works wherever x lies in the struct; here it follows a
// table of 1.6 MB.
#include <stdio.h>
#include <stdlib.h>
struct S {
  double table[200000];
  double* x;
};
int main(void) {
  struct S* p = calloc(1, sizeof *p);
  p->x = calloc(100, 8);
#pragma acc parallel loop copy(p->x[0:100])
  for (int i = 0; i < 100; i++) p->x[i] = 2;
  printf("expected 2, got %g\n", p->x[5]);
  return p->x[5] != 2;
}
