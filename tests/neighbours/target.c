// A library that offloads with OpenMP.

#include <omp.h>

static int global = 40;
#pragma omp declare target(global)

// It is present only if libgomp has this library's image.
int libgomp_has_the_image(void) {
  return omp_get_num_devices() > 0 && omp_target_is_present(&global, 0);
}

void* openmp_global(void) { return &global; }

// 42 from a GPU, 41 from the host.
int run_target(void) {
  int result = 0;
#pragma omp target map(from : result)
  result = global + (omp_is_initial_device() ? 1 : 2);
  return result;
}
