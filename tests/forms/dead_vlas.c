// An array of a run-time size that was entered and never exited leaves the
// table when it dies, so the next one in its place is copied.

#include <openacc.h>

#include "tests/support/check.h"

static int SumOfEntered(int n, int value, int way) {
  if (n == 0) return 0;
  int first[n], second[n];
  for (int i = 0; i < n; ++i) first[i] = second[i] = value;
  if (way == 0) {
#pragma acc enter data copyin(first[0 : n], second)
  } else {
    acc_copyin(first, sizeof first);
    acc_copyin(second, sizeof second);
  }
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum) present(first[0 : n], second)
  for (int i = 0; i < n; ++i) sum += first[i] + second[i];
  return sum;
}

int main(int argc, char** argv) {
  (void)argv;
  const int n = 100 * argc;
  for (int value = 0; value < 6; ++value) {
    CHECK(SumOfEntered(n * (value % 3), value, value / 3) ==
          2 * n * (value % 3) * value);
  }
  for (int value = 0; value < 2; ++value) {
    int row[n];
    CHECK(!acc_is_present(row, sizeof row));
#pragma acc enter data create(row)
    CHECK(acc_is_present(row, sizeof row));
  }
}
