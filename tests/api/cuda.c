// The handles that libacc shares with CUDA, used through the driver.

#include <openacc.h>

#include "tests/stand_in/program.h"

enum { kCount = 64, kBytes = kCount * sizeof(int) };

static int values[kCount];
static void* primary;

static void uses_the_primary_context(void) {
  CHECK(acc_get_current_cuda_device() == NULL);
  CHECK(acc_get_current_cuda_context() == NULL);
  acc_init(acc_device_nvidia);
  const int* const device = acc_get_current_cuda_device();
  CHECK(device != NULL && *device == 0);
  void* current = NULL;
  DRIVER(cuDevicePrimaryCtxRetain, &primary, *device);
  DRIVER(cuCtxGetCurrent, &current);
  CHECK(acc_get_current_cuda_context() == primary && current == primary);
}

// Only the stream orders the three steps, and only CUDA waits for them.
static void interleave(int queue, void* stream) {
  for (int i = 0; i < kCount; ++i) values[i] = queue;
  int* const device = acc_deviceptr(values);
  acc_update_device_async(values, kBytes, queue);
  DRIVER(cuMemsetD32Async, device + 1, 77, (size_t)1, stream);
  acc_update_self_async(values, kBytes, queue);
  DRIVER(cuStreamSynchronize, stream);
  CHECK(values[0] == queue && values[1] == 77 && values[2] == queue);
}

static void lends_a_stream(void) {
  acc_update_device_async(values, kBytes, 1);
  acc_wait(1);
  void* const stream = acc_get_cuda_stream(1);
  CHECK(stream != NULL && acc_get_cuda_stream(acc_async_sync) == NULL);
  interleave(1, stream);
}

static void borrows_a_stream(void) {
  enum { kNonBlocking = 1 };
  void* stream = NULL;
  DRIVER(cuStreamCreate, &stream, kNonBlocking);
  CHECK(acc_set_cuda_stream(2, stream) && acc_get_cuda_stream(2) == stream);
  interleave(2, stream);
  acc_shutdown(acc_device_nvidia);
  DRIVER(cuCtxSetCurrent, primary);
  DRIVER(cuStreamDestroy_v2, stream);  // It stayed the program's.
}

int main(void) {
  uses_the_primary_context();
  acc_create(values, kBytes);
  lends_a_stream();
  borrows_a_stream();
  return EXIT_SUCCESS;
}
