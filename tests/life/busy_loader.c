// Usage: busy_loader LIBRARY
//
// Opens and closes the library while another thread runs kernels.

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

#include "tests/support/check.h"

static atomic_bool is_done;

static void* run_kernels(void* unused) {
  for (int expected = 1, total = 0; !is_done; ++expected) {
#pragma acc parallel num_gangs(1) copy(total)
    ++total;
    CHECK(total == expected);
  }
  return unused;
}

int main(int argc, char** argv) {
  enum { kRounds = 500 };
  CHECK(argc == 2);
#pragma acc wait  // Starts the device.
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, run_kernels, NULL) == 0);
  for (int round = 0; round < kRounds; ++round) {
    void* const library = dlopen(argv[1], RTLD_NOW);
    CHECK(library != NULL && dlclose(library) == 0);
  }
  is_done = 1;
  CHECK(pthread_join(thread, NULL) == 0);
}
