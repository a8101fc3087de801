// GCC by itself drops the update of a whole `declare` global.

#include "tests/support/check.h"

int factor, table[2];
#pragma acc declare create(factor, table)

#pragma acc routine seq
static void Scale(void) { table[1] = table[0] * factor; }

int main(void) {
  factor = 3;
  table[0] = 2;
#pragma acc update device(factor, table)
  factor = table[0] = 0;
#pragma acc parallel num_gangs(1)
  Scale();
#pragma acc update self(table) async(1)
#pragma acc wait(1)
  CHECK(table[0] == 2 && table[1] == 6 && factor == 0);
  return 0;
}
