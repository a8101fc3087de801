/* The members are mapped first; their parent struct arrives later, as the
   compute construct's implicit copy. Right: the members are attached to it, the
   sum is correct, and the host's pointers are unchanged afterwards. */
#include <stdlib.h>
struct field {
  int cells;
  double *value, *step;
};

int main(void) {
  enum { N = 500 };
  struct field f = {N, malloc(N * sizeof(double)), malloc(N * sizeof(double))};
  double *const value = f.value, *const step = f.step;
  for (int i = 0; i < N; i++) f.value[i] = i, f.step[i] = 2;
#pragma acc data copy(f.value[:N]) copyin(f.step[:N])
  {
#pragma acc parallel loop
    for (int i = 0; i < f.cells; i++) f.value[i] += f.step[i];
    if (value[7] != 7) abort(); /* the kernel wrote to host memory */
  }
  if (f.value != value || f.step != step) return 2;
  for (int i = 0; i < N; i++)
    if (f.value[i] != i + 2) return 1;
  return 0;
}
