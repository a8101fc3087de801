// Which device a program gets, over the stand-in driver. It is built three
// ways; DEFAULT_TYPE is what each must get on a machine with a GPU.

#include <openacc.h>

#include "tests/support/children.h"

#ifndef DEFAULT_TYPE
#define DEFAULT_TYPE acc_device_nvidia
#endif

static void work(void) {
  int value = 0;
#ifdef WITH_KERNEL
#pragma acc serial copy(value)
  value = 1;
  CHECK(value == 1);
#endif
  acc_copyin(&value, sizeof value);
}

static void with_a_gpu(void) {
  unsetenv("ACC_DEVICE_TYPE");
  work();
  CHECK(acc_get_device_type() == DEFAULT_TYPE);
  CHECK(acc_get_num_devices(acc_device_nvidia) == 1);
}

static void without_a_gpu(void) {
  unsetenv("ACC_DEVICE_TYPE");
  setenv("STAND_IN_DEVICES", "0", 1);
  work();
  CHECK(acc_get_device_type() == acc_device_host);
  CHECK(acc_get_num_devices(acc_device_not_host) == 0);
}

static void setting_asks_for_an_absent_gpu(void) {
  setenv("STAND_IN_DEVICES", "0", 1);
  work();
}

static void call_asks_for_an_absent_gpu(void) {
  without_a_gpu();
  acc_set_device_type(acc_device_nvidia);
}

static void setting_asks_for_the_gpu(void) {
  work();
  CHECK(acc_get_device_type() == acc_device_nvidia);
}

int main(void) {
  const struct Expectation runs = PASSES(setting_asks_for_the_gpu);
  const struct Expectation refused =
      REFUSED(setting_asks_for_the_gpu, "has no code for the GPU");
  return check_each(
      (struct Expectation[]){PASSES(with_a_gpu),
                             PASSES(without_a_gpu),
                             REFUSED(setting_asks_for_an_absent_gpu, "GPU"),
                             REFUSED(call_asks_for_an_absent_gpu, "GPU"),
                             DEFAULT_TYPE == acc_device_host ? refused : runs,
                             {0}});
}
