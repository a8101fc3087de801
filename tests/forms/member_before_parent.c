/* One construct names a member's target BEFORE its parent struct.
   The parent is copied in before the attach and back after the detach, so
   scalars travel both ways and the host pointer is unchanged. */
#include <stdlib.h>

#include "tests/support/check.h"
struct vec {
  int scale;
  int* v;
  int done;
};
int main(void) {
  int data[8] = {1, 1, 1, 1, 1, 1, 1, 1};
  struct vec s = {5, data, 0};
#pragma acc data copy(s.v[0:8]) copy(s)
  {
#pragma acc serial present(s)
    {
      for (int i = 0; i < 8; i++) s.v[i] *= s.scale;
      s.done = 1;
    }
    CHECK(data[7] == 1);
  }
  CHECK(s.v == data);
  CHECK(data[7] == 5 && s.done == 1);
}
