// A kernel that is launched often starts from a CUDA graph. Each launch must
// still see its own arguments, and keep its place among all other work.

#include <openacc.h>
#include <pthread.h>

#include "tests/stand_in/program.h"
#include "tests/support/cases.h"

enum { LENGTH = 64, ROUNDS = 60, THREADS = 4 };

static void set(int* values, int first, int n, int value, int queue) {
#pragma acc parallel loop present(values[ : LENGTH]) async(queue)
  for (int i = first; i < first + n; ++i) values[i] = value;
}

static void add(int* values, int amount, int queue) {
#pragma acc parallel loop present(values[ : LENGTH]) async(queue)
  for (int i = 0; i < LENGTH; ++i) values[i] += amount;
}

static int sum(const int* values, int n) {
  int total = 0;
#pragma acc parallel loop present(values[ : LENGTH]) reduction(+ : total)
  for (int i = 0; i < n; ++i) total += values[i];
  return total;
}

CASE(queued_launches_keep_their_values) {
  int values[LENGTH] = {0};
#pragma acc data copy(values)
  {
    for (int i = 0; i < LENGTH; ++i) set(values, i, 1, i * i, 1);
    acc_wait(1);
  }
  for (int i = 0; i < LENGTH; ++i) CHECK(values[i] == i * i);
}

CASE(arrays_and_lengths_may_change) {
  int arrays[2][LENGTH];
#pragma acc data create(arrays)
  for (int round = 0; round < ROUNDS; ++round) {
    int* values = arrays[round / 2 % 2];
    const int n = round % 3 == 0 ? LENGTH : 5;
    set(values, 0, n, round, acc_async_sync);
    CHECK(sum(values, n) == n * round);
  }
}

// Nothing but the synchronous launches orders the queues.
CASE(synchronous_launches_follow_all_queues) {
  int values[LENGTH] = {0};
#pragma acc data copyin(values)
  for (int round = 1; round <= ROUNDS; ++round) {
    add(values, 1, round % 3);
    CHECK(sum(values, LENGTH) == round * LENGTH);
  }
}

static void* count_alone(void* queue_pointer) {
  const int queue = *(int*)queue_pointer;
  int values[LENGTH] = {0};
#pragma acc data copy(values)
  {
    for (int round = 0; round < ROUNDS; ++round) add(values, 3, queue);
#pragma acc wait
  }
  for (int i = 0; i < LENGTH; ++i) CHECK(values[i] == 3 * ROUNDS);
  return NULL;
}

CASE(threads_share_a_kernel) {
  int queues[THREADS] = {acc_async_sync, acc_async_sync, 1, 1};
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; ++i) {
    CHECK(pthread_create(&threads[i], NULL, count_alone, &queues[i]) == 0);
  }
  for (int i = 0; i < THREADS; ++i) pthread_join(threads[i], NULL);
}

// The program records one queue into a graph of its own, which only a real
// driver can do. Meanwhile a kernel on another queue comes to want a graph.
CASE(capture) {
  enum { QUEUE = 1, OTHER_QUEUE = 2, GLOBAL_MODE = 0 };
  int values[LENGTH] = {0};
  int others[LENGTH] = {0};
  void* graph = NULL;
  void* executable = NULL;
#pragma acc data copy(values, others)
  {
    for (int round = 0; round < ROUNDS; ++round) add(values, 1, QUEUE);
    add(others, 1, OTHER_QUEUE);
    acc_wait_all();
    void* stream = acc_get_cuda_stream(QUEUE);
    DRIVER(cuStreamBeginCapture_v2, stream, GLOBAL_MODE);
    for (int round = 0; round < ROUNDS; ++round) {
      add(values, 10, QUEUE);
      add(others, round % 2 * 2, OTHER_QUEUE);
    }
    DRIVER(cuStreamEndCapture, stream, &graph);
    DRIVER(cuGraphInstantiateWithFlags, &executable, graph, 0ULL);
    DRIVER(cuGraphLaunch, executable, stream);
    DRIVER(cuGraphLaunch, executable, stream);
    acc_wait_all();
  }
  for (int i = 0; i < LENGTH; ++i) {
    CHECK(values[i] == 21 * ROUNDS && others[i] == 1 + ROUNDS);
  }
}
