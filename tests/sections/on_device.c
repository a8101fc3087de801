/* In optimised code, acc_on_device is right on the emulated device too, and
   still keeps host-only calls out of a GPU's code. */

#include <openacc.h>
#include <unistd.h>

int main(void) {
  int inside = -1;
#pragma acc parallel copyout(inside)
  inside = acc_on_device(acc_device_host) ? getpid() : 0;
  return inside != 0 || !acc_on_device(acc_device_host);
}
