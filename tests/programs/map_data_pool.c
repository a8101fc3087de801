/* The application carves one acc_malloc block into adjacent fields with
   acc_map_data. Right: look-ups work both ways; data clauses and unmap never
   copy or free the user's block. */
#include "check.h"
enum { N = 64, BYTES = N * sizeof(int) };
int main(void) {
  static int f[3][N];
  char* pool = acc_malloc(3 * BYTES);
  CHECK(pool);
  for (int k = 0; k < 3; k++) acc_map_data(f[k], pool + (2 - k) * BYTES, BYTES);
  CHECK(acc_deviceptr(&f[1][5]) == pool + BYTES + 5 * sizeof(int));
  CHECK(acc_hostptr(pool + BYTES) == f[1]);
  int* x = f[1];
#pragma acc parallel loop copy(x[0:N])
  for (int i = 0; i < N; i++) x[i] = i;
  CHECK(x[9] == 0);
  for (int k = 0; k < 3; k++) acc_unmap_data(f[k]);
  CHECK(!acc_is_present(x, BYTES));
  acc_memcpy_from_device(x, pool + BYTES, BYTES);
  CHECK(x[9] == 9);
  acc_free(pool);
}
