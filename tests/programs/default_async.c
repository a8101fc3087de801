/* A library selects the queue that a bare async clause uses (API since
   OpenACC 2.5). Right: after acc_set_default_async(3), waiting on queue 3
   completes the work. GCC 12 neither declares nor exports the routine, so this
   does not link. */
#include "check.h"
int main(void) {
  static int a[64];
  acc_set_default_async(3);
  CHECK(acc_get_default_async() == 3);
#pragma acc parallel loop copyout(a) async
  for (int i = 0; i < 64; i++) a[i] = i;
  acc_wait(3);
  CHECK(a[63] == 63);
}
