// Passes only with libacc's header, on libacc, on a device with its own memory.
#include <openacc.h>

#include <cstdio>
#include <vector>

int main() {
  std::vector<int> numbers(8);
  int* data = numbers.data();
  acc_copyin(data, 8 * sizeof(int));
#pragma acc parallel loop present(data[0:8])
  for (int i = 0; i < 8; ++i) data[i] = i;
  if (acc_get_device_type() != acc_device_emulated || numbers[7] != 0) return 1;
  acc_copyout(data, 8 * sizeof(int));
  std::printf("hello %d\n", numbers[7]);
}
