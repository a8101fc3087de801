// A function's declare copyin ends when it returns, so the next function called
// from that place sums its own array (2000).
#include <stdio.h>
static double first(void) {
  double a[4000], s = 0;
#pragma acc declare copyin(a)
#pragma acc parallel loop
  for (int i = 0; i < 4000; i++) a[i] = 1;
  return s;
}
static double second(void) {
  double b[1000], s = 0, pad[1000];
  for (int i = 0; i < 1000; i++) b[i] = pad[i] = 2;
#pragma acc parallel loop reduction(+:s) copyin(b[200:500], pad[200:500])
  for (int i = 200; i < 700; i++) s += b[i] + pad[i];
  return s;
}
double (*volatile steps[])(void) = {first, second};
volatile int count = 2;
int main(void) {
  double r[2];
#pragma GCC unroll 1
  for (int k = 0; k < count; k++) r[k] = steps[k]();
  printf("expected 2000, got %g\n", r[1]);
  return r[1] != 2000;
}
