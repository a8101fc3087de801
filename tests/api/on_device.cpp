// C++ has acc_on_device for a device type and for an int, in kernels too.

#include <openacc.h>

#include "tests/support/check.h"

int main() {
  int (*const by_type)(acc_device_t) = acc_on_device;
  CHECK(by_type(acc_device_host) && !by_type(acc_device_not_host));
  int answers[3] = {};
#pragma acc serial copyout(answers)
  {
    answers[0] = acc_on_device(acc_device_not_host);
    answers[1] = acc_on_device(static_cast<int>(acc_device_not_host));
    answers[2] = acc_on_device(acc_device_host);
  }
  CHECK(answers[0] && answers[1] && !answers[2]);
}
