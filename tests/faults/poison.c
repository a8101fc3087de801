// A kernel that faults poisons the context. However the program then goes on,
// it must end with a message: it must not hang, nor be told that all is well.

#include <openacc.h>
#include <pthread.h>

#include "tests/support/cases.h"

static int result;

static void launch_faulty_kernel(int queue) {
  int* const block = acc_malloc(sizeof(int));
  int* const wild = block + ((size_t)1 << 36);
  acc_create(&result, sizeof result);
#pragma acc parallel num_gangs(1) deviceptr(wild) present(result) async(queue)
  result = *wild;
}

CASE(synchronous) {
  launch_faulty_kernel(acc_async_sync);
  CHECK(!"the launch returned");
}

CASE(wait_for_queue) {
  launch_faulty_kernel(1);
  acc_update_self_async(&result, sizeof result, 1);
  acc_wait(1);
  CHECK(!"the wait returned");
}

CASE(poll_queue) {
  launch_faulty_kernel(1);
  while (!acc_async_test(1)) {
  }
  CHECK(!"the queue was called done");
}

CASE(copy_back) {
  launch_faulty_kernel(1);
  acc_update_self(&result, sizeof result);
  CHECK(!"the copy returned");
}

CASE(shut_down) {
  launch_faulty_kernel(1);
  acc_shutdown(acc_device_nvidia);
  CHECK(!"the shutdown returned");
}

CASE(two_candidates) {
  launch_faulty_kernel(1);
#pragma acc parallel num_gangs(1) present(result) async(1)
  result = 0;
  acc_wait(1);
  CHECK(!"the wait returned");
}

static void* wait_for_all(void* unused) {
  acc_wait_all();
  CHECK(!"the wait returned");
  return unused;
}

CASE(several_waiters) {
  launch_faulty_kernel(1);
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i) {
    CHECK(pthread_create(&threads[i], NULL, wait_for_all, NULL) == 0);
  }
  for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
}
