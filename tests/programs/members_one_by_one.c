/* Two members of one struct are mapped by separate directives.
   Right: both become present and can be removed independently. */
#include "check.h"
struct params {
  double dt;
  int pad[8];
  double nu;
};
int main(void) {
  struct params p = {1, {0}, 2};
#pragma acc enter data copyin(p.dt)
#pragma acc enter data copyin(p.nu)
  CHECK(acc_is_present(&p.dt, sizeof p.dt) &&
        acc_is_present(&p.nu, sizeof p.nu));
#pragma acc exit data delete(p.dt)
  CHECK(!acc_is_present(&p.dt, sizeof p.dt) &&
        acc_is_present(&p.nu, sizeof p.nu));
#pragma acc exit data delete(p.nu)
}
