// For an empty range, end - p is 0 in the kernel, though an unrelated array
// lies above p in an open region.
#include <stdio.h>
static struct { double lo[10], hi[100]; } s;
int main(int argc, char** argv) {
  int n = argc - 1;
  double *p = s.lo, *end = p + n, *hi = s.hi;
  long d = -1;
#pragma acc data copy(hi[0:100])
#pragma acc serial copyin(p[0:n]) copyout(d)
  d = end - p;
  printf("expected 0, got %ld\n", d);
  return d != 0;
}
