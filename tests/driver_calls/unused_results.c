/* With the wrappers, calls of acc_copyin whose results are unused are batched.
 */

#include <openacc.h>

#include "tests/driver_calls/counts.h"

enum { kCount = 100 };

static int values[kCount][4];

int main(void) {
  for (int i = 0; i < kCount; ++i) values[i][0] = i;
  acc_create(values[0], sizeof values[0]);
  start_counting();
  for (int i = 1; i < kCount - 1; ++i) acc_copyin(values[i], sizeof values[i]);
  CHECK(transfers(0) == 0);

  /* One that is used gets its bytes there at once. */
  int* const last = values[kCount - 1];
  CHECK(acc_hostptr(acc_copyin(last, sizeof values[0])) == last);
  CHECK(transfers(0) > 0);
  for (int i = 1; i < kCount; ++i) {
    values[i][0] = 0;
    acc_copyout(values[i], sizeof values[i]);
    CHECK(values[i][0] == i);
  }
}
