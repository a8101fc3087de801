// Built with the options that distributions and shared libraries add.

#include <string.h>

#include "tests/support/check.h"

#pragma acc routine seq
int Fibonacci(int n) { return n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2); }

#pragma acc routine seq
int SumOfFirst(const int* values, int count) {
  int first[8];
  memset(first + count, 0, (8 - count) * sizeof(int));
  memcpy(first, values, count * sizeof(int));
  memmove(first, first + 1, (count - 1) * sizeof(int));
  first[count - 1] = values[0];
  int sum = 0;
  for (int i = 0; i < 8; ++i) sum += first[i];
  return sum;
}

int main(void) {
  enum { kN = 8 };
  int numbers[kN], sums[kN];
#pragma acc parallel loop copyout(numbers)
  for (int i = 0; i < kN; ++i) numbers[i] = Fibonacci(i);
#pragma acc parallel loop copyin(numbers) copyout(sums)
  for (int i = 0; i < kN; ++i) sums[i] = SumOfFirst(numbers, i + 1);
  for (int i = 0; i < kN; ++i) CHECK(sums[i] == Fibonacci(i + 2) - 1);
}
