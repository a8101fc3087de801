// When a synchronous construct returns, all of its writes have landed. The host
// looks at once, with no copy in between, since they go to its own memory.

#include <openacc.h>

#include "tests/stand_in/program.h"

enum { MOST = 6000, ROUNDS = 60 };

static int* allocate_mapped(size_t bytes) {
  enum { PORTABLE_AND_MAPPED = 3 };
  acc_init(acc_device_nvidia);
  int* memory = NULL;
  DRIVER(cuMemHostAlloc, &memory, bytes, PORTABLE_AND_MAPPED);
  return memory;
}

static void require_all(const volatile int* values, int n, int expected) {
  for (int i = n - 1; i >= 0; --i) CHECK(values[i] == expected);
}

int main(void) {
  int* values = allocate_mapped(MOST * sizeof *values);
  for (int round = 1; round <= ROUNDS; ++round) {
    const int n = MOST >> round % 9;
#pragma acc parallel loop deviceptr(values)
    for (int i = 0; i < n; ++i) values[i] = round;
    require_all(values, n, round);

    int count = 0;
#pragma acc parallel loop deviceptr(values) vector_length(64) \
    reduction(+ : count)
    for (int i = 0; i < n; ++i) values[i] = -round, ++count;
    require_all(values, n, -round);
    CHECK(count == n);
  }
}
