// The first lane must see what the others wrote in a routine's vector loop.

#include "tests/support/check.h"

enum { kSize = 20 };

#pragma acc routine vector
__attribute__((noinline)) static void Fill(int* row) {
#pragma acc loop vector
  for (int i = 0; i < kSize; ++i) row[i] = i;
}

int main(void) {
  static int rows[4][kSize];
#pragma acc parallel loop gang
  for (int j = 0; j < 4; ++j) {
    Fill(rows[j]);
    rows[j][0] = rows[j][kSize - 1];
  }
  for (int j = 0; j < 4; ++j) CHECK(rows[j][0] == kSize - 1);
  return 0;
}
