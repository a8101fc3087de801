#include <stdio.h>

#include "fetch.h"

void fetch_in_cxx(int (*m)[3]);
void fetch_in_fortran(int (*m)[3]);

int main(void) {
  int m[3][3] = {{1, 2, 3}, {1, 2, 3}, {1, 2, 3}};
#pragma acc enter data copyin(m)
  for (int i = 0; i < 9; i++) m[i / 3][i % 3] = 0;
  fetch_in_c(m);
  fetch_in_cxx(m);
  fetch_in_fortran(m);
  for (int i = 0; i < 9; i++) printf("%d", m[i / 3][i % 3]);
  return 0;
}
