// A queued kernel sees the firstprivate array's values at its launch (1),
// though it is pinned and changed afterwards.
#include <dlfcn.h>
#include <openacc.h>
#include <stdio.h>
#define N 4096
static char busy[1 << 20];
int main(void) {
  static double r[1];
#pragma acc enter data create(r, busy)
  void* cuda = dlopen("libcuda.so.1", RTLD_NOW);
  if (!cuda || acc_get_device_type() != acc_device_nvidia) return 77;
  int (*set)(void*) = dlsym(cuda, "cuCtxSetCurrent");
  int (*pin)(void*, size_t, unsigned) = dlsym(cuda, "cuMemHostRegister_v2");
  static double big[4 * N]
      __attribute__((aligned(4096)));  // Above the 32 KiB of a batch.
  if (set(acc_get_current_cuda_context()) || pin(big, sizeof big, 0)) return 77;
  big[0] = 1;
#pragma acc serial present(busy) async(1)
  for (int k = 0; k < 8; k++)
    for (int i = 1; i < 1 << 20; i++) ((volatile char*)busy)[i] += busy[i - 1];
#pragma acc serial firstprivate(big) present(r) async(1)
  r[0] = big[0];
  big[0] = 2;
#pragma acc update self(r) wait(1)
  printf("expected 1, got %g\n", r[0]);
  return r[0] != 1;
}
