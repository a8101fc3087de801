/* Takes the place of NVIDIA's NVTX library, and prints what it is told. */
#include <stdio.h>

int nvtxRangePushA(const char* name) {
  return fprintf(stderr, "push %s\n", name);
}
int nvtxRangePop(void) { return fprintf(stderr, "pop\n"); }
