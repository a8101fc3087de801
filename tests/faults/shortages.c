// A machine that lacks something: memory, threads, a GPU, or a recent driver.

#include <accx.h>
#include <errno.h>
#include <openacc.h>
#include <pthread.h>
#include <stdint.h>

#include "tests/faults/workload.h"
#include "tests/stand_in/program.h"
#include "tests/support/cases.h"

enum { kMiB = 1 << 20 };

static void limit_device_memory(uint64_t bytes) {
  struct StandInSettings settings = STAND_IN(settings)();
  settings.device_memory = bytes;
  STAND_IN(configure)(settings);
}

// The pool's idle memory is given back before a request is refused.
CASE(trims_and_retries) {
  limit_device_memory(256 * kMiB);
  void* blocks[20];
  for (int i = 0; i < 20; ++i) CHECK((blocks[i] = acc_malloc(10 * kMiB)));
  for (int i = 0; i < 20; ++i) acc_free(blocks[i]);
  CHECK(acc_malloc(250 * kMiB) != NULL);
}

// So is memory that is free once a queue has passed.
CASE(waits_for_queued_frees) {
  static char first[40 * kMiB];
  static char second[41 * kMiB];
  limit_device_memory(64 * kMiB);
#pragma acc enter data create(first) async(1)
#pragma acc parallel num_gangs(1) present(first) async(1)
  first[0] = 7;
#pragma acc update self(first[ : 1]) async(1)
#pragma acc exit data delete (first) async(1)
#pragma acc enter data create(second) async(2)
#pragma acc wait
  CHECK(first[0] == 7 && acc_is_present(second, sizeof second));
}

CASE(malloc_returns_null) {
  limit_device_memory(64 * kMiB);
  CHECK(acc_malloc(65 * kMiB) == NULL);
  run_workload();
}

static struct { int* member; } holder;
static int held[4] = {1, 2, 3, 4};
static int before[4];
static int after[4];
static int member[4];
static char huge[80 * kMiB];

static void inspect_table(const char* message, void* context) {
  (void)message;
  (void)context;
  size_t structured = 0;
  size_t dynamic = 0;
  CHECK(accx_get_counts(held, &structured, &dynamic));
  CHECK(structured == 0 && dynamic == 1);
  CHECK(!acc_is_present(before, 1) && !acc_is_present(after, 1));
  CHECK(!acc_is_present(member, 1) && !acc_is_present(huge, 1));

  int* on_device = NULL;
  acc_memcpy_from_device(&on_device, acc_deviceptr(&holder), sizeof on_device);
  CHECK(on_device == member);
  held[3] = 0;
  acc_update_self(held, sizeof held);
  CHECK(held[3] == 4);
  puts("the table is as before");
}

static void prepare_table(void) {
  limit_device_memory(64 * kMiB);
  CHECK(acc_malloc(kMiB) != NULL);
  holder.member = member;
#pragma acc enter data copyin(held, holder)
  accx_set_error_callback(inspect_table, NULL);
}

CASE(enter_data_is_undone) {
  prepare_table();
#pragma acc enter data copyin(before, held, holder.member[ : 4], huge, after)
}

CASE(construct_is_undone) {
  prepare_table();
#pragma acc parallel num_gangs(1) \
    copy(before, held, holder.member[ : 4], huge, after)
  huge[0] = (char)(before[0] + held[0] + holder.member[0] + after[0]);
}

static int refused_threads;

// Takes the place of the C library's, so no case in this file gets a thread.
int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                   void* (*start)(void*), void* argument) {
  (void)thread;
  (void)attributes;
  (void)start;
  (void)argument;
  ++refused_threads;
  return EAGAIN;
}

CASE(no_threads) {
  enum { kCount = 8 * kMiB };
  static int values[kCount];
  for (int i = 0; i < kCount; ++i) values[i] = i;
  acc_copyin(values, sizeof values);
  memset(values, 0, sizeof values);
  acc_copyout(values, sizeof values);
  for (int i = 0; i < kCount; ++i) CHECK(values[i] == i);
  CHECK(refused_threads > 0);
}

CASE(whole_workload) { run_workload(); }
