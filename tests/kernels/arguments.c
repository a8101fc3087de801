// Small variables that travel with a launch, and the ways of writing to them.

#include <pthread.h>
#include <stdint.h>

#include "tests/support/check.h"

enum { N = 512 };

static void firstprivate_stays_private(void) {
  int start = 7, table[3] = {1, 2, 3}, out[N];
#pragma acc parallel loop gang num_gangs(N) firstprivate(start, table) \
                                                             copyout(out)
  for (int i = 0; i < N; ++i) {
    start += i;
    table[i % 3] = i;
    out[i] = start + table[i % 3];
  }
  CHECK(start == 7 && table[0] == 1 && table[2] == 3);
  for (int i = 0; i < N; ++i) CHECK(out[i] == 7 + 2 * i);
}

// All gangs share one copy, although it never comes back.
static void copyin_is_shared(int queue) {
  static int out[N];
  for (int round = 0; round < 3; ++round) {
    int next = 5;
#pragma acc parallel loop copyin(next) copyout(out) async(queue)
    for (int i = 0; i < N; ++i) {
#pragma acc atomic capture
      out[i] = next++;
    }
#pragma acc wait
    int sum = 0;
    for (int i = 0; i < N; ++i) sum += out[i] - 5;
    CHECK(next == 5 && sum == N * (N - 1) / 2);
  }
}

static void written_by_the_last_gang(void) {
  for (int round = 0; round < 4; ++round) {
    char flag = 0;
    int untouched = round;
    struct {
      short a;
      double b[2];
    } record = {1, {2, 3}};
#pragma acc parallel loop copy(flag, untouched, record)
    for (int i = 0; i < N; ++i) {
      if (i == N - 1 && untouched % 2) flag = 1, record.b[1] = record.a;
    }
    CHECK(flag == round % 2 && untouched == round);
    CHECK(record.b[0] == 2 && record.b[1] == (round % 2 ? 1 : 3));
  }
}

#pragma acc routine seq
__attribute__((noipa)) static void set(int* to, int value) { *to = value; }

static void written_indirectly(int which) {
  int called = 0, first = 0, second = 0, listed[2] = {0, 0}, cast = 0;
#pragma acc serial copy(called, first, second, listed, cast)
  {
    set(&called, 1);
    *(which ? &first : &second) = 2;
    int* volatile list[2] = {&listed[0], &listed[1]};
    *list[which] = 3;
    volatile uintptr_t hidden = ~(uintptr_t)&cast;
    *(int*)~hidden = 4;
  }
  CHECK(called == 1 && first == 2 * which && second == 2 * !which);
  CHECK(listed[which] == 3 && listed[!which] == 0 && cast == 4);
}

static void of_growing_size(void) {
  static char bytes[1 << 13];
  for (int size = 1; size <= sizeof bytes; size += size / 2 + 1) {
    for (int i = 0; i < size; ++i) bytes[i] = i % 50;
#pragma acc parallel loop copy(bytes[0 : size])
    for (int i = 0; i < size; ++i) bytes[i] += size % 7 + 1;
    for (int i = 0; i < size; ++i) CHECK(bytes[i] == i % 50 + size % 7 + 1);
  }
}

static void queued_with_their_own_values(void) {
  static double out[N];
#pragma acc data copyout(out)
  {
    for (int launch = 0; launch < N; ++launch) {
      const double value = (launch >> 1) * 0.5;
#pragma acc parallel loop present(out) async(launch % 3)
      for (int i = launch; i <= launch; ++i) out[i] = value;
    }
#pragma acc wait
  }
  for (int i = 0; i < N; ++i) CHECK(out[i] == (i >> 1) * 0.5);
}

static void* reduce_often(void* number) {
  for (int round = 0; round < 6; ++round) {
    const long term = (intptr_t)number;
    long sum = round / 2;
#pragma acc parallel loop num_gangs(4) reduction(+ : sum)
    for (int i = 0; i < 100; ++i) sum += term;
    CHECK(sum == round / 2 + 100 * term);
  }
  return NULL;
}

static void from_many_threads(void) {
  enum { THREADS = 40 };
  pthread_t threads[THREADS];
  for (intptr_t i = 0; i < THREADS; ++i) {
    CHECK(pthread_create(&threads[i], NULL, reduce_often, (void*)i) == 0);
  }
  for (int i = 0; i < THREADS; ++i) pthread_join(threads[i], NULL);
}

int main(void) {
  enum { SYNCHRONOUS = -2 };
  firstprivate_stays_private();
  copyin_is_shared(SYNCHRONOUS);
  copyin_is_shared(1);
  written_by_the_last_gang();
  written_indirectly(0);
  written_indirectly(1);
  of_growing_size();
  queued_with_their_own_values();
  from_many_threads();
}
