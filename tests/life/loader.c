// Usage: loader ROUNDS LIBRARY
//
// Opens, uses and closes the library again and again. With USES_OPENACC it has
// kernels of its own; without, libacc first arrives with the library.

#include <dlfcn.h>
#include <malloc.h>
#include <openacc.h>

#include "tests/life/counter.h"
#include "tests/support/check.h"

static int is_loaded(const char* path) {
  return dlopen(path, RTLD_NOW | RTLD_NOLOAD) != NULL;
}

static void use_once(const char* path) {
  void* const library = dlopen(path, RTLD_NOW);
  if (library == NULL) fprintf(stderr, "%s\n", dlerror());
  CHECK(library != NULL);
  void* (*const work)(int*) = dlsym(library, "work");
  int result = 0;
  void* const global = work(&result);
  CHECK(dlclose(library) == 0 && !is_loaded(path));
  CHECK(result == 112);
#ifdef USES_OPENACC
  static int expected = 100;
  CHECK(count() == ++expected);
  CHECK(!acc_is_present(global, sizeof(int)));
#else
  (void)global;
#endif
}

static void open_libacc_alone(void) {
  CHECK(!is_loaded("libacc.so.1"));
  void* const libacc = dlopen("libacc.so.1", RTLD_NOW);
  CHECK(libacc != NULL);
  __typeof__(&acc_get_num_devices) const count_devices =
      dlsym(libacc, "acc_get_num_devices");
  CHECK(count_devices(acc_device_not_host) >= 1);
  CHECK(dlclose(libacc) == 0);
}

int main(int argc, char** argv) {
  enum { kWarmUp = 100, kSlackForEachRound = 16 };
  CHECK(argc >= 3);
  if (argc > 3) open_libacc_alone();
  const int rounds = atoi(argv[1]);
  size_t warm_heap = 0;
  for (int round = 0; round < rounds; ++round) {
    if (round == kWarmUp) warm_heap = mallinfo2().uordblks;
    use_once(argv[2]);
  }
  if (rounds > kWarmUp) {
    const size_t heap = mallinfo2().uordblks;
    printf("the heap went from %zu to %zu bytes\n", warm_heap, heap);
    CHECK(heap <= warm_heap + kSlackForEachRound * (size_t)(rounds - kWarmUp));
  }
  return EXIT_SUCCESS;
}
