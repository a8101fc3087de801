// What a launch costs, once its loop has warmed up.

#include <openacc.h>

#include "tests/driver_calls/counts.h"
#include "tests/support/cases.h"

enum { kLength = 32, kWarmUps = 20, kRounds = 100 };

static int values[kLength];

// Counts the rounds of `step` that follow the first few. Each adds its number
// to every value.
static void count_rounds(void (*step)(int)) {
#pragma acc data copy(values)
  {
    for (int i = 0; i < kWarmUps; ++i) step(0);
    acc_wait_all();
    start_counting();
    for (int round = 1; round <= kRounds; ++round) step(round);
    acc_wait_all();
  }
  for (int i = 0; i < kLength; ++i) {
    CHECK(values[i] == kRounds * (kRounds + 1) / 2);
  }
}

// The copy-out at the end of count_rounds.
enum { kLastCopy = 1 };

static void add_on_queue(int amount, int queue) {
#pragma acc parallel loop num_gangs(1) present(values) async(queue)
  for (int i = 0; i < kLength; ++i) values[i] += amount;
}

static void add(int amount) { add_on_queue(amount, acc_async_sync); }
static void add_later(int amount) { add_on_queue(amount, 1); }

// On the direct path, arguments and scalars travel with the launch.
CASE(synchronous_launch) {
  count_rounds(add);
  CHECK_AT_MOST(calls("cuLaunchKernel"), 0);  // It starts from a graph.
  CHECK_AT_MOST(allocations_and_frees(), 0);
  CHECK_AT_MOST(transfers(kRounds), kLastCopy);
}

CASE(queued_launch) {
  count_rounds(add_later);
  CHECK_AT_MOST(calls("cuLaunchKernel"), 0);
  CHECK_AT_MOST(allocations_and_frees(), 0);
  CHECK_AT_MOST(transfers(kRounds), kLastCopy);
  CHECK_AT_MOST(calls("cuStreamSynchronize") + calls("cuEventSynchronize"), 4);
}

static void add_and_count(int amount) {
  int count = 0;
#pragma acc parallel loop num_gangs(2) present(values) reduction(+ : count)
  for (int i = 0; i < kLength; ++i) {
    values[i] += amount;
    ++count;
  }
  CHECK(count == kLength);
}

// The result comes back without a copy of its own.
CASE(reduction) {
  count_rounds(add_and_count);
  CHECK_AT_MOST(allocations_and_frees(), 0);
  CHECK_AT_MOST(transfers(kRounds), kLastCopy);
}

// These arguments are too large for a kernel's parameters.
static void add_from_tables(int amount) {
  int first[1024] = {0};
  int second[1024] = {0};
  first[1000] = 2 * amount;
  second[1000] = -amount;
#pragma acc parallel loop num_gangs(1) present(values) copyin(first, second)
  for (int i = 0; i < kLength; ++i) {
    values[i] += first[1000] + second[1000] + first[i] + second[i];
  }
}

CASE(large_arguments) {
  count_rounds(add_from_tables);
  CHECK_AT_MOST(allocations_and_frees(), 0);
  CHECK_AT_MOST(usage().uploads, kRounds);
}

static void add_through_work_array(int amount) {
  static int work[1 << 20];
#pragma acc data create(work[ : (4 - amount % 4) << 18])
  {
#pragma acc parallel num_gangs(1) present(work[ : 1])
    work[0] = amount;
#pragma acc parallel loop num_gangs(1) present(values, work[ : 1])
    for (int i = 0; i < kLength; ++i) values[i] += work[0];
  }
}

CASE(work_array) {
  count_rounds(add_through_work_array);
  CHECK_AT_MOST(allocations_and_frees(), 0);
  CHECK_AT_MOST(transfers(2 * kRounds), kLastCopy);
}

static int others[kLength];

// Each kernel reads `step` from a copy of its own, so neither the host nor the
// second queue has to wait for the first kernel.
CASE(queues_share_a_struct) {
  struct {
    int *now, *next, step;
  } f = {values, others, 0};
#pragma acc data copy(f.now[ : kLength], f.next[ : kLength])
  {
    f.step = 1;
#pragma acc parallel loop present(f.now[ : kLength]) async(1)
    for (int i = 0; i < kLength; ++i) f.now[i] += f.step;
    start_counting();
    f.step = 2;
#pragma acc parallel loop present(f.next[ : kLength]) async(2)
    for (int i = 0; i < kLength; ++i) f.next[i] += f.step;
    CHECK(calls("cuStreamWaitEvent") + calls("cuStreamSynchronize") +
              calls("cuEventSynchronize") ==
          0);
    acc_wait_all();
  }
  CHECK(values[kLength - 1] == 1 && others[kLength - 1] == 2);
}
