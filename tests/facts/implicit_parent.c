/* One construct: an explicit clause on a member's target, an implicit copy of
   the parent. The parent is copied in before the attach and back after the
   detach, so scalars travel both ways and the host pointer is unchanged. */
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
#pragma acc serial copy(s.v[0:8])
  {
    for (int i = 0; i < 8; i++) s.v[i] *= s.scale;
    s.done = 1;
  }
  CHECK(s.v == data);
  CHECK(data[7] == 5);
  CHECK(s.done == 1);
}
