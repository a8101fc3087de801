// A library with kernels and a `declare` global, for loader.c.

#include <openacc.h>

#include "tests/life/counter.h"
#include "tests/support/check.h"

static int table[1024];

#ifdef KEEPS_ITS_GLOBALS
// With no device code for GCC to withdraw, the global outlasts even a handler
// that is older than the library's first call.
static void check_global(void) { CHECK(acc_is_present(&counter, 1)); }
__attribute__((constructor(101))) static void arrange(void) {
  atexit(check_global);
}
#endif

// It runs before GCC's constructor has registered the kernel.
__attribute__((constructor)) static void set_up(void) {
#pragma acc enter data create(table)
#pragma acc serial present(table, counter)
  table[5] = counter += 10;
}

__attribute__((destructor)) static void tear_down(void) {
#pragma acc exit data copyout(table)
  CHECK(table[5] == 110);
}

// Returns the global's address, and leaves a kernel queued that sets *result.
void* work(int* result) {
  CHECK(acc_get_device_type() != acc_device_host);
  CHECK(count() == 111 && counter == 100);
#pragma acc serial present(counter) copyout(result[0 : 1]) async(1)
  *result = ++counter;
  return &counter;
}
