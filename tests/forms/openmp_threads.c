/* OpenMP threads on the host each run OpenACC constructs on a queue of their
   own. It builds with device code, and each thread's part is computed. */
#include <omp.h>
#include <stdlib.h>

#include "tests/support/check.h"
static int v[4][100];
int main(void) {
#pragma omp parallel num_threads(4)
  {
    int t = omp_get_thread_num(), *part = v[t];
#pragma acc parallel loop copyout(part[0:100]) async(t)
    for (int i = 0; i < 100; i++) part[i] = 1000 * t + i;
#pragma acc wait(t)
  }
  CHECK(v[0][99] == 99 && v[3][7] == 3007);
}
