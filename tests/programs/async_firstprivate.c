/* Async kernels take firstprivate scalars that the host changes straight after
   each launch. Right: each kernel sees the values from the moment of its own
   launch. */
#include "check.h"
int main(void) {
  static double out[32];
#pragma acc data copyout(out)
  {
    for (int k = 0; k < 32; k++) {
      double t = 0.5 * k;
#pragma acc serial present(out) firstprivate(k, t) async(1)
      out[k] = t;
      t = -1;
    }
#pragma acc wait(1)
  }
  for (int k = 0; k < 32; k++) CHECK(out[k] == 0.5 * k);
}
