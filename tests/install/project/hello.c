/* Passes only with libacc's header, on libacc, on a device with its own memory.
 */
#include <openacc.h>
#include <stdio.h>

int main(void) {
  int a[8] = {0};
#pragma acc enter data copyin(a)
#pragma acc parallel loop present(a)
  for (int i = 0; i < 8; i++) a[i] = i;
  if (acc_get_device_type() != acc_device_emulated || a[7] != 0) return 1;
#pragma acc exit data copyout(a)
  printf("hello %d\n", a[7]);
  return 0;
}
