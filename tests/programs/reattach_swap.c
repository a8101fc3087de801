/* Double buffering: a member pointer is pointed at another present buffer and
   attached again. Right (3.3 section 2.6.8, section 2.7.2): the device pointer
   moves to the new target and its counter is 1. */
#include "check.h"
struct state {
  int* now;
};
static void* device_value(struct state* s) {
  void* v;
  acc_memcpy_from_device(&v, acc_deviceptr(s), sizeof v);
  return v;
}
int main(void) {
  static int even[16], odd[16];
  struct state s = {even};
#pragma acc enter data copyin(even, odd, s)
  acc_attach((void**)&s.now);
  CHECK(device_value(&s) == acc_deviceptr(even));
  s.now = odd;
  acc_attach((void**)&s.now);
  CHECK(device_value(&s) == acc_deviceptr(odd));
  acc_detach((void**)&s.now);
  CHECK(device_value(&s) == (void*)odd);
#pragma acc exit data delete(even, odd, s)
}
