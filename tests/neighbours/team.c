// Compiled with -fopenmp, which can't share a file with offloaded OpenACC.

#include <omp.h>

void run_team(int size, void (*body)(int thread)) {
#pragma omp parallel num_threads(size)
  body(omp_get_thread_num());
}
