// Built with -Ofast, under which GCC would have every thread store.

#include "tests/support/check.h"

enum { kRows = 4, kColumns = 100 };

#pragma acc routine seq
__attribute__((noipa)) void Search(int first, int count, int* found) {
  for (int i = first; i < first + count; ++i) {
    if (i % 1000 == 7) *found = 1;
  }
}

int main(void) {
  int direct[kRows], called[kRows];
#pragma acc parallel loop gang copyout(direct, called)
  for (int j = 0; j < kRows; ++j) {
    int found[2] = {0, 0};
#pragma acc loop vector
    for (int i = 0; i < kColumns; ++i) {
      if (i == 7) found[0] = 1;
    }
#pragma acc loop vector
    for (int i = 0; i < kColumns; ++i) Search(5 * i, 5, &found[1]);
    direct[j] = found[0];
    called[j] = found[1];
  }
  for (int j = 0; j < kRows; ++j) CHECK(direct[j] == 1 && called[j] == 1);
}
