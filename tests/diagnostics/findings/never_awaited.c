/* Waits for the wrong queue. The cure awaits one queue through another, and
   polls the last. */
#include <openacc.h>

static double rho[64], mass[64];

int main(int argc, char** argv) {
  const int fixed = argc > 1;
#pragma acc enter data copyin(rho, mass)
#pragma acc exit data copyout(rho) async(1)
#pragma acc update device(mass) async(3)
#pragma acc exit data delete(mass) async(3)
  if (fixed) {
#pragma acc wait(1) async(2)
    while (!acc_async_test(3)) continue;
  }
#pragma acc wait(2)
  return 0;
}
