// A lowered update does not change which branch of #ifdef is compiled after
// #pragma GCC target (exit 0, as with gcc -fopenacc).
#include <stdio.h>
#pragma GCC target("sse4.2")
int main(void) {
  static double m[4][4];
#pragma acc enter data copyin(m)
#pragma acc update self(m[1][0:4])
#ifdef __SSE4_2__
  return 0;
#else
  puts("expected __SSE4_2__ to be defined; it is not");
  return 1;
#endif
}
