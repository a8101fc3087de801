/* Manual deep copy of 20000 small rows, then a reverse look-up of each. Prints
   timings. Right: every row is attached and found; time should grow about
   linearly. */
#include <time.h>

#include "check.h"
struct row {
  int* v;
};
static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}
int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 20000, sum = 0;
  struct row* r = malloc(n * sizeof *r);
  void** dev = malloc(n * sizeof *dev);
  for (int i = 0; i < n; i++) {
    r[i].v = calloc(4, sizeof(int));
    r[i].v[3] = 1;
  }
  acc_copyin(r, n * sizeof *r);
  double t0 = now();
  for (int i = 0; i < n; i++) {
    dev[i] = acc_copyin(r[i].v, 4 * sizeof(int));
    acc_attach((void**)&r[i].v);
  }
  double t1 = now();
  for (int i = 0; i < n; i++) CHECK(acc_hostptr(dev[i]) == r[i].v);
  double t2 = now();
  for (int i = 0; i < n; i++) r[i].v[3] = 0;
#pragma acc parallel loop present(r[0:n]) reduction(+:sum)
  for (int i = 0; i < n; i++) sum += r[i].v[3];
  CHECK(sum == n);
  printf("n=%d copyin+attach %.3f s, acc_hostptr %.3f s\n", n, t1 - t0,
         t2 - t1);
}
