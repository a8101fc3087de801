// Usage: openmp [LIBRARY]...
//
// OpenACC on OpenMP's host threads, and beside libraries with `omp target`.

#include <dlfcn.h>
#include <openacc.h>
#include <string.h>

#include "tests/support/check.h"

enum { kThreads = 4, kCount = 256 };

void run_team(int size, void (*body)(int thread));

static int factors[kCount];
static int rows[kThreads][kCount];

static void fill_row(int thread) {
  int* const row = rows[thread];
#pragma acc parallel loop num_gangs(2) copyin(factors) \
    copyout(row[0 : kCount]) async(thread)
  for (int i = 0; i < kCount; ++i) row[i] = factors[i] * (thread + 1);
#pragma acc wait(thread)
}

static void use_openacc(void) {
  memset(rows, 0, sizeof rows);
  for (int i = 0; i < kCount; ++i) factors[i] = i;
#pragma acc data copyin(factors)
  run_team(kThreads, fill_row);
  for (int thread = 0; thread < kThreads; ++thread) {
    for (int i = 0; i < kCount; ++i) CHECK(rows[thread][i] == i * (thread + 1));
  }
}

static int uses_stand_in(void) {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  return driver != NULL && dlsym(driver, "stand_in_usage") != NULL;
}

static int has_plugin(void) {
  return dlopen("libgomp-plugin-nvptx.so.1", RTLD_NOW | RTLD_NOLOAD) != NULL;
}

static void use_openmp(const char* path) {
  void* const library = dlopen(path, RTLD_NOW);
  CHECK(library != NULL);
  int (*const has_image)(void) = dlsym(library, "libgomp_has_the_image");
  void* (*const global)(void) = dlsym(library, "openmp_global");
  int (*const run_target)(void) = dlsym(library, "run_target");

  CHECK(!acc_is_present(global(), sizeof(int)));
  // Some builds of libgomp have no plug-in for GPUs.
  const int has_gpu = acc_get_device_type() == acc_device_nvidia;
  CHECK(has_image() || !has_gpu || !has_plugin());
  // The stand-in driver can't interpret OpenMP's device runtime.
  if (!uses_stand_in()) CHECK(run_target() == (has_image() ? 42 : 41));
  use_openacc();
  CHECK(dlclose(library) == 0);
}

int main(int argc, char** argv) {
  use_openacc();
  for (int i = 1; i < argc; ++i) {
    use_openmp(argv[i]);
    // With their device code, libgomp by itself hangs on the next library.
    if (__GNUC__ == 13 || __GNUC__ == 14) break;
  }
  use_openacc();
  return EXIT_SUCCESS;
}
