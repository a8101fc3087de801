/* A struct with an attached member is updated in both directions. Right: plain
   members travel; the host keeps its host pointer, the device its device
   pointer. */
#include <stdlib.h>
struct field {
  int cells;
  double* value;
  int passes;
};

int main(void) {
  enum { N = 64 };
  struct field f = {N, calloc(N, sizeof(double)), 0};
  double* const value = f.value;
#pragma acc enter data copyin(f)
#pragma acc enter data copyin(f.value[:N])
  f.passes = 10;
#pragma acc update device(f)
#pragma acc serial present(f)
  { f.value[3] = f.passes++; }
#pragma acc update self(f)
  if (f.value != value) return 2;
  if (f.passes != 11 || value[3] != 0) return 3;
#pragma acc exit data copyout(f.value[:N])
#pragma acc exit data delete(f)
  return value[3] != 10;
}
