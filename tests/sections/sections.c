/* `update` directives in C move exactly the elements that they name. */

#include "tests/sections/cube.h"

/* clang-format off */
#define LAST (kColumns - 1)
#define PRAGMA(text) _Pragma(#text)
#define FETCH_COLUMN(k) PRAGMA(acc update self(cube[0:kPlanes][0:kRows][k:1]))

static void shapes(void) {
  int two = 2;
#pragma acc update self(cube[1:2][2:3][3:2])
  CHECK_FETCHED(i >= 1 && i < 3 && j >= 2 && k >= 3 && k < 5);
#pragma acc update host(cube[1:two][2][:two])
  CHECK_FETCHED(i >= 1 && i < 3 && j == 2 && k < 2);
#pragma acc update self(cube[2:][1:2])
  CHECK_FETCHED(i >= 2 && j >= 1 && j < 3);
#pragma acc update self(cube[3][4:][two > 1 ? 4 : 0 : two ? 1 : 2])
  CHECK_FETCHED(i == 3 && j == 4 && k == 4);
#pragma acc update self(cube[0:2:3][4:2:-4][1::2])
  CHECK_FETCHED(i % 3 == 0 && j % 4 == 0 && k % 2 == 1);
#pragma acc update self(cube[0:two - 2][0:2][0:2])
  CHECK_FETCHED(0);
#pragma acc update self(cube[0][:][0], cube[1]) self(cube[2][2][2])
  CHECK_FETCHED((i == 0 && k == 0) || i == 1 || (i == 2 && j == 2 && k == 2));
}

static void to_the_device(void) {
#pragma acc update device(cube[:][1][1:4])
#pragma acc update self(cube)
  CHECK_FETCHED(!(j == 1 && k >= 1 && k < 5));
}

static void through_a_pointer(int rows, int columns, int view[][rows][columns]) {
#pragma acc update self(view[1:2][3:][0])
  CHECK_FETCHED(i >= 1 && i < 3 && j >= 3 && k == 0);
}

static void source_forms(void) {
#pragma acc update /* a comment
  of two lines */ self(cube[0:1] \
                           [0:2][LAST:1]) // self(cube)
  CHECK_FETCHED(i == 0 && j < 2 && k == LAST);
  FETCH_COLUMN(1) FETCH_COLUMN(3) CHECK_FETCHED(k == 1 || k == 3);
#ifdef NOT_DEFINED
#pragma acc update self(cube[0:1][0:1][0:1], oops[
#endif
  fetch_last_column();
  CHECK_FETCHED(k == LAST);
}

static void placement(int yes) {
#ifdef _OPENACC /* Without the directives, this is not C. */
  if (yes)
#pragma acc update self(cube[:][:][0])
  else
#pragma acc update self(cube[:][:][1])
  CHECK_FETCHED(k == !yes);
  switch (yes) {
    case 0:
#pragma acc update self(cube[:][0][:])
      /* Falls through. */
    default:
#pragma acc update self(cube[:][1][:])
  }
  CHECK_FETCHED(j == 1 || (j == 0 && !yes));
#endif
}

static int calls;
static int counted(int value) {
  calls++;
  return value;
}

static void clauses(void) {
  int absent[3][3];
  int(*plane)[counted(kColumns)] = cube[0];
  calls = 0;
#pragma acc update self(plane[counted(1):counted(2)][counted(3):]) \
    if(counted(1)) async(counted(7)) wait(counted(8))
#pragma acc wait(7)
  CHECK(calls == 6);
  CHECK_FETCHED(i == 0 && j >= 1 && j < 3 && k >= 3);
#pragma acc update self(cube[:][:][counted(0)]) if(calls == ')')
  CHECK(calls == 6);
  CHECK_FETCHED(0);
#pragma acc update if_present self(absent[:][1], cube[:][:][2])
  CHECK_FETCHED(k == 2);
#pragma acc update self(cube[:][:][2]) async
#pragma acc wait(acc_async_noval)
  CHECK_FETCHED(k == 2);
}

/* The emulated device runs nothing on a queue until something waits for it. */
static void waits(void) {
  int column;
  for (column = 0; column < 2; column++) {
#pragma acc update device(cube[:][:][column]) async(column + 1)
  }
#pragma acc update self(cube[:][:][0:3]) wait(1, 2) async(3)
#pragma acc wait(3)
  CHECK_FETCHED(k == 2);
#pragma acc update device(cube[:][:][0]) async(1)
#pragma acc update self(cube[:][:][0:2]) wait async(3)
#pragma acc wait(3)
  CHECK_FETCHED(k == 1);
}

static void members_and_rows(void) {
  struct { int before, wanted[2], after; } cells[3];
  int* rows[2];
  int n;
#pragma acc enter data create(cells)
  reset_bytes(cells, sizeof cells);
#pragma acc update self(cells[1:2].wanted[1], cells[0].after)
  for (n = 0; n < 3; n++) {
    CHECK(cells[n].before == 0 && cells[n].wanted[0] == 0);
    CHECK(-cells[n].wanted[1] == (n > 0) && -cells[n].after == (n == 0));
  }
#pragma acc exit data delete(cells)
  rows[0] = cube[0][0];
  rows[1] = cube[2][3];
#pragma acc update self(rows[1][2:2])
  CHECK_FETCHED(i == 2 && j == 3 && k >= 2 && k < 4);
}

int main(void) {
#pragma acc enter data create(cube)
  reset_bytes(cube, sizeof cube);
  shapes();
  to_the_device();
  through_a_pointer(kRows, kColumns, cube);
  source_forms();
  placement(0);
  placement(1);
  clauses();
  waits();
  members_and_rows();
  return 0;
}
