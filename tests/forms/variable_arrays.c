// Arrays whose size is known only at run time: as data, private, and as locals
// of a kernel or a routine.

#include <stdlib.h>

#include "tests/support/check.h"

static void add_matrices(int rows, int columns, double a[rows][columns]) {
  double b[rows][columns];
  for (int j = 0; j < rows; ++j) {
    for (int i = 0; i < columns; ++i) a[j][i] = b[j][i] = 10 * j + i;
  }
#pragma acc parallel loop collapse(2) copy(a [0:rows] [0:columns])
  for (int j = 0; j < rows; ++j) {
    for (int i = 0; i < columns; ++i) a[j][i] += b[j][i];
  }
  CHECK(a[rows - 1][2] == 20 * (rows - 1) + 4);
}

__attribute__((noinline)) static int triangle(int n) {
  int terms[n];
  for (int i = 0; i < n; ++i) terms[i] = i + 1;
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += terms[n - 1 - i];
  return sum;
}

static void work_arrays(int n) {
  int outer[n], results[8];
  int* section = NULL;
#pragma acc parallel loop private(outer, section [1:n]) copyout(results)
  for (int j = 0; j < 8; ++j) {
    int same[n], growing[j + 1];
    for (int i = 0; i < n; ++i) outer[i] = same[i] = section[i + 1] = j;
    for (int i = 0; i <= j; ++i) growing[i] = 1;
    results[j] = outer[n - 1] + same[j % n] + section[n] + growing[j] +
                 triangle(j < 7 ? j + 1 : 200);
  }
  CHECK(results[2] == 13 && results[7] == 20122);
}

int main(int argc, char** argv) {
  const int n = 4 + argc;
  double(*matrix)[n] = malloc(3 * sizeof *matrix);
  add_matrices(3, n, matrix);
  free(matrix);
  work_arrays(n);
  return 0;
}
