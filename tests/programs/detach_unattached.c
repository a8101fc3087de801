/* detach of a pointer that is not attached, then a real attach, then one detach
   too many. Right (3.3 section 2.7.2): a detach at counter zero does nothing,
   and the counter stays at zero. */
#include "check.h"
struct node {
  float* v;
};
int main(void) {
  static float data[4];
  struct node n = {data};
  void* v;
#pragma acc enter data copyin(data, n)
#pragma acc exit data detach(n.v)
#pragma acc enter data attach(n.v)
  acc_memcpy_from_device(&v, acc_deviceptr(&n), sizeof v);
  CHECK(v == acc_deviceptr(data));
#pragma acc exit data detach(n.v)
#pragma acc exit data detach(n.v)
#pragma acc exit data delete(data, n)
}
