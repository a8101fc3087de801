// What is private to an iteration of a tiled loop is so on every lane.

#include "tests/support/check.h"

enum { kN = 40 };
static int result[kN][kN];

int main(int argc, char** argv) {
  (void)argv;
  int pair[2];
#pragma acc parallel loop tile(*, 8) private(pair) copyout(result)
  for (int j = 0; j < kN; ++j) {
    for (int i = 0; i < kN; ++i) {
      pair[argc - 1] = i;
      pair[argc] = j;
      result[j][i] = pair[0] + kN * pair[1];
    }
  }
  for (int i = 0; i < kN * kN; ++i) CHECK(result[i / kN][i % kN] == i);
}
