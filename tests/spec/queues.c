// Queues, and the CUDA streams through which a program calls cuBLAS or cuFFT.

#include <openacc.h>
#include <pthread.h>

#include "tests/stand_in/program.h"
#include "tests/support/children.h"

// Large enough that a GPU is still copying when a wrong wait returns.
enum { kCount = 1 << 20, kBytes = kCount * sizeof(int), kNonBlocking = 1 };

static int values[kCount];
static int* on_device;
static volatile int* pinned;

static void start(void) {
  on_device = acc_create(values, kBytes);
  DRIVER(cuMemHostAlloc, &pinned, (size_t)kBytes, 0);
}

static void* new_stream(void) {
  void* stream = NULL;
  DRIVER(cuStreamCreate, &stream, kNonBlocking);
  return stream;
}

// What a library might do: it writes the device's array, and fetches it.
static void library_call(void* stream, int value) {
  pinned[kCount - 1] = 0;
  for (int i = 0; i < 4; ++i) {
    DRIVER(cuMemsetD32Async, on_device, value - 3 + i, (size_t)kCount, stream);
    DRIVER(cuMemcpyDtoHAsync_v2, pinned, on_device, (size_t)kBytes, stream);
  }
}

static int last_on_device(int queue) {
  acc_update_self_async(values + kCount - 1, sizeof(int), queue);
  acc_wait(queue);
  return values[kCount - 1];
}

// A.2.1 and 3.2.10: the stream is the queue's, so every wait covers it.
static void every_wait_covers(int queue) {
  void* const stream = acc_get_cuda_stream(queue);
  library_call(stream, 10);
  acc_wait(queue);
  CHECK(pinned[kCount - 1] == 10);

  library_call(stream, 20);
  acc_wait_all();
  CHECK(pinned[kCount - 1] == 20);

  library_call(stream, 30);
  while (!acc_async_test(queue)) continue;
  CHECK(pinned[kCount - 1] == 30);

  library_call(stream, 40);
  while (!acc_async_test_all()) continue;
  CHECK(pinned[kCount - 1] == 40);

  library_call(stream, 50);
  CHECK(last_on_device(queue) == 50);

  library_call(stream, 60);
#pragma acc wait(queue) async(9)
  CHECK(last_on_device(9) == 60);

  library_call(stream, 70);
#pragma acc wait async(9)
  CHECK(last_on_device(9) == 70);
  CHECK(acc_get_cuda_stream(queue) == stream);
}

static void an_unused_queue_has_a_stream(void) {
  start();
  CHECK(acc_get_cuda_stream(1) != NULL);
  CHECK(acc_get_cuda_stream(1) != acc_get_cuda_stream(2));
  every_wait_covers(1);
}

static void the_synchronous_queue_has_the_default_stream(void) {
  start();
  CHECK(acc_get_cuda_stream(acc_async_sync) == NULL);
  every_wait_covers(acc_async_sync);
}

static void any_queue_takes_the_programs_stream(void) {
  start();
  const int queues[] = {acc_async_sync, acc_async_noval, 1};
  for (int i = 0; i < 3; ++i) {
    void* const own = acc_get_cuda_stream(queues[i]);
    void* const stream = new_stream();
    CHECK(acc_set_cuda_stream(queues[i], stream));
    CHECK(acc_get_cuda_stream(queues[i]) == stream);
    every_wait_covers(queues[i]);
    CHECK(acc_set_cuda_stream(queues[i], own));
    DRIVER(cuStreamDestroy_v2, stream);
    every_wait_covers(queues[i]);
  }
}

static void libacc_sync_changes_none_of_that(void) {
  setenv("LIBACC_SYNC", "1", 1);
  an_unused_queue_has_a_stream();
  CHECK(acc_set_cuda_stream(2, new_stream()));
  CHECK(acc_set_cuda_stream(3, new_stream()));
  every_wait_covers(2);
  every_wait_covers(acc_async_sync);
}

// 3.2.13 and 2.14.3.
static void the_default_queue_is_a_queue(void) {
  const int initial = acc_get_default_async();
  CHECK(initial >= 0);
  values[0] = 7;
#pragma acc enter data copyin(values[0 : 1])
  values[0] = 0;
#pragma acc update self(values[0 : 1]) async
  acc_set_default_async(5);
  acc_wait(initial);
  CHECK(values[0] == 7);

  acc_set_default_async(acc_async_noval);
  CHECK(acc_get_default_async() == 5);
  acc_set_default_async(acc_async_default);
  CHECK(acc_get_default_async() == initial);
}

static void* test_on_another_thread(void* unused) {
  CHECK(acc_async_test_all() && acc_async_test(1));
  return unused;
}

// 3.2.9: a test is about the work that the calling thread has started.
static void a_test_ignores_other_threads(void) {
  setenv("STAND_IN_POLLS_PER_STEP", "50", 1);
  start();
  for (int i = 0; i < 20; ++i) {
    acc_memcpy_from_device_async((int*)pinned, on_device, kBytes, 1);
  }
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, test_on_another_thread, NULL) == 0);
  CHECK(pthread_join(thread, NULL) == 0);
  acc_wait_all();
}

// As for a batched call of cuBLAS: a kernel lists addresses, and a library
// follows them after a small update.
static void a_library_follows_a_kernels_address(void) {
  static int matrix[16];
  int** list = NULL;
  int* address = NULL;
  int seen = 0;
#pragma acc enter data copyin(matrix)
  acc_wait_all();
  DRIVER(cuMemAlloc_v2, &list, sizeof *list);
#pragma acc serial present(matrix) deviceptr(list)
  *list = &matrix[3];
  DRIVER(cuMemcpyDtoH_v2, &address, list, sizeof address);
  matrix[3] = 7;
#pragma acc update device(matrix[3 : 1])
  DRIVER(cuMemcpyDtoH_v2, &seen, address, sizeof seen);
  CHECK(seen == 7);
}

// Whoever has a struct's device address can reach what is attached to it.
static void a_library_follows_an_attached_pointer(void) {
  static int target[16];
  static int* pointer = target;
  int* address = NULL;
  int seen = 0;
#pragma acc enter data copyin(target, pointer)
  acc_attach((void**)&pointer);
  DRIVER(cuMemcpyDtoH_v2, &address, acc_deviceptr(&pointer), sizeof address);
  target[0] = 7;
#pragma acc update device(target[0 : 1])
  DRIVER(cuMemcpyDtoH_v2, &seen, address, sizeof seen);
  CHECK(seen == 7);
}

int main(void) {
  return check_each((struct Expectation[]){
      PASSES(an_unused_queue_has_a_stream),
      PASSES(the_synchronous_queue_has_the_default_stream),
      PASSES(any_queue_takes_the_programs_stream),
      PASSES(libacc_sync_changes_none_of_that),
      PASSES(the_default_queue_is_a_queue),
      PASSES(a_test_ignores_other_threads),
      PASSES(a_library_follows_a_kernels_address),
      PASSES(a_library_follows_an_attached_pointer),
      {0}});
}
