/* async and wait on a data construct, and the zero modifier.
   The copies go to that queue, and the created array starts as zeros. */
#include <stdlib.h>

#include "tests/support/check.h"
int main(void) {
  int in[64], out[64];
  for (int i = 0; i < 64; i++) in[i] = i, out[i] = -1;
#pragma acc data copyin(in) copyout(zero: out) async(3) wait(1)
  {
#pragma acc parallel loop async(3)
    for (int i = 0; i < 32; i++) out[i] += 2 * in[i];
  }
#pragma acc wait(3) if (in[1] == 1)
  CHECK(out[31] == 62 && out[32] == 0);
}
