// Threads and processes that end or fork while libacc is at work.

#include <malloc.h>
#include <openacc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>

#include "tests/life/counter.h"
#include "tests/support/children.h"

enum { kBytes = 1 << 16 };

static int result;

// Nobody waits for this work, and its destination is gone.
static void abandon_work(void) {
  char* const bytes = mmap(NULL, kBytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#pragma acc serial copyout(bytes[0 : kBytes]) async(1)
  bytes[0] = 1;
  CHECK(mprotect(bytes, kBytes, PROT_NONE) == 0);
}

static void in_thread(void* (*run)(void*)) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, run, NULL) == 0);
  pthread_join(thread, NULL);
}

static void exit_in_a_region(void) {
#pragma acc data copy(result)
  {
    abandon_work();
    exit(7);
  }
}

static void* exit_here(void* unused) {
  exit_in_a_region();
  return unused;
}

static void exit_on_another_thread(void) { in_thread(exit_here); }

static void* queue_and_end(void* unused) {
#pragma acc serial copy(result) async(2)
  ++result;
  return unused;
}

static void work_outlives_its_thread(void) {
  for (int round = 1; round <= 20; ++round) {
    in_thread(queue_and_end);
    acc_wait(2);
    CHECK(result == round);
  }
}

static size_t heap_after_threads(int threads) {
  for (int i = 0; i < threads; ++i) {
    in_thread(queue_and_end);
    acc_wait(2);
  }
  return mallinfo2().uordblks;
}

static void ended_threads_leave_no_memory(void) {
  enum { kThreads = 200, kSlackForEach = 16 };
  const size_t warm = heap_after_threads(kThreads);
  CHECK(heap_after_threads(kThreads) <= warm + kThreads * kSlackForEach);
}

static void count_at_thread_end(void* value) { *(int*)value = count(); }

static void* end_with_a_call(void* unused) {
  CHECK(count() == 101);
  pthread_key_t key;  // Its destructor runs after libacc's.
  pthread_key_create(&key, count_at_thread_end);
  pthread_setspecific(key, &result);
  return unused;
}

static void call_as_a_thread_ends(void) {
  in_thread(end_with_a_call);
  CHECK(result == 102);
}

static void count_from_the_start(void) { CHECK(count() == 101); }

static void fork_before_the_start(void) {
  acc_get_num_devices(acc_device_host);  // Starts libacc, but no device.
  CHECK(run_in_child(count_from_the_start).status == 0);
  count_from_the_start();
}

static void do_nothing(void) {}

static void count_on_the_host(void) {
  acc_set_device_type(acc_device_host);
  count_from_the_start();
}

static void fork_after_the_start(void) {
  count_from_the_start();
  queue_and_end(NULL);
  CHECK(run_in_child(do_nothing).status == 0);
  CHECK(run_in_child(count_on_the_host).status == 0);
  const struct Ending refused = run_in_child(count_from_the_start);
  CHECK(refused.status == 1 && strstr(refused.output, "was forked") != NULL);
  acc_wait(2);
  CHECK(result == 1 && count() == 102);
}

static void leave_a_kernel(int queue) {
#pragma acc serial present(counter) async(queue)
  if (++counter == 101) exit(7);
  acc_wait(queue);
}

static void exit_in_a_kernel(void) { leave_a_kernel(acc_async_sync); }
static void exit_in_a_queued_kernel(void) { leave_a_kernel(1); }

static void clean_up(void) {
  acc_wait_all();
  acc_delete(&result, sizeof result);
  acc_shutdown(acc_device_default);
}

static void check_host_then_clean_up(void) {
  CHECK(counter == 100);
  clean_up();
  CHECK(!acc_is_present(&result, sizeof result));  // Starts the device again.
}

static void exit_in_a_kernel_with_a_handler(void) {
  acc_copyin(&result, sizeof result);
  atexit(check_host_then_clean_up);
  leave_a_kernel(1);
}

enum Stage { kBeforeKernel, kInKernel, kMayExit };
static volatile enum Stage stage = kBeforeKernel;

static void* start_other_device(void* unused) {
  acc_set_device_num(1, acc_device_current);
  return unused;
}

static void* start_other_device_in_mid_kernel(void* unused) {
  enum { kMicrosecondsUntilItWaits = 100000 };
  CHECK(pthread_detach(pthread_self()) == 0);
  while (stage != kInKernel) sched_yield();
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, start_other_device, NULL) == 0);
  CHECK(pthread_detach(thread) == 0);
  usleep(kMicrosecondsUntilItWaits);
  stage = kMayExit;
  return unused;
}

// An emulated kernel can reach the host's memory.
__attribute__((noipa)) static void exit_when_allowed(
    volatile enum Stage* shared) {
#pragma acc serial deviceptr(shared)
  {
    *shared = kInKernel;
    while (*shared != kMayExit) continue;
    exit(7);
  }
}

// That start waits for the kernel, with a lock that GCC's destructor needs.
static void* exit_while_a_device_starts(void* unused) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, start_other_device_in_mid_kernel, NULL) ==
        0);
  exit_when_allowed(&stage);
  return unused;
}

static void main_thread_exits_while_a_device_starts(void) {
  exit_while_a_device_starts(NULL);
}

static void other_thread_exits_while_a_device_starts(void) {
  in_thread(exit_while_a_device_starts);
}

static void error_with_a_handler(void) {
  atexit(clean_up);
  queue_and_end(NULL);
  acc_update_self(&result, kBytes);
}

int main(int argc, char** argv) {
  if (argc > 1 && strcmp(argv[1], "kernels") == 0) {
    return check_each((struct Expectation[]){
        ENDS(exit_in_a_kernel, 7, ""),
        ENDS(exit_in_a_queued_kernel, 7, ""),
        ENDS(exit_in_a_kernel_with_a_handler, 7, ""),
        ENDS(main_thread_exits_while_a_device_starts, 7, ""),
        ENDS(other_thread_exits_while_a_device_starts, 7, ""),
        {0}});
  }
  return check_each(
      (struct Expectation[]){ENDS(exit_in_a_region, 7, ""),
                             ENDS(exit_on_another_thread, 7, ""),
                             PASSES(work_outlives_its_thread),
                             PASSES(ended_threads_leave_no_memory),
                             PASSES(call_as_a_thread_ends),
                             PASSES(fork_before_the_start),
                             PASSES(fork_after_the_start),
                             REFUSED(error_with_a_handler, "present"),
                             {0}});
}
