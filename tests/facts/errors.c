// An error names the variable as the clause spells it, and the line.

#include <openacc.h>
#include <stdlib.h>

#include "tests/support/children.h"

struct Mesh {
  int cells;
  double* volume;
};

static void absent_local_section(void) {
  double* pressure = calloc(50, sizeof *pressure);
#line 100
#pragma acc parallel loop present(pressure [0:50])
  for (int i = 0; i < 50; i++) pressure[i] = 0;
}

static void absent_member(void) {
  struct Mesh coarse = {50, calloc(50, sizeof(double))};
#line 200
#pragma acc update self(coarse.volume [0:50])
}

static void pointer_with_no_clause(void) {
  float* lost = calloc(256, sizeof *lost);
#pragma acc parallel loop
  for (int i = 0; i < 256; i++) lost[i] = (float)i;
}

// The kernel also checks whether the two overlap.
static void pointer_beside_another(void) {
  float* found = calloc(256, sizeof *found);
  float* lost = calloc(256, sizeof *lost);
#pragma acc kernels copyin(found [0:256])
  for (int i = 0; i < 256; i++) lost[i] = found[i];
}

// A pointer to absent data is fine as long as the kernel does not follow it.
static void pointer_that_is_not_reached(void) {
  float* unused = calloc(256, sizeof *unused);
  volatile int count = 0;
  const int n = count;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) unused[i] = 1;
  CHECK(unused[0] == 0);
}

static void both_ends_of_an_array(void) {
  int* row = calloc(1000, sizeof *row);
#pragma acc parallel loop copy(row [0:2], row [998:2])
  for (int i = 0; i < 2; i++) row[998 + i] = ++row[i] + 1;
#pragma acc data copyin(row [0:2]) copy(row [998:2])
  {
    CHECK(!acc_is_present(row + 500, sizeof *row));
#pragma acc parallel loop
    for (int i = 0; i < 2; i++) row[998 + i] += row[i];
  }
  CHECK(row[1] == 1 && row[2] == 0 && row[999] == 3);
}

static void elements_and_an_empty_section(void) {
  int all[40] = {1, [20] = 2}, *row = all;
  volatile int none = 0;
#pragma acc serial copy(all[20], all [3:2])
  all[3] = all[20];
#pragma acc serial copy(row[0], row[20])
  row[20] += row[0];
#pragma acc serial copy(row [0:none], row [30:2])
  row[31] = 4;
  CHECK(all[3] == 2 && all[20] == 3 && all[31] == 4);
}

static void ends_that_lie_apart(void) {
  int* row = calloc(1000, sizeof *row);
#pragma acc enter data copyin(row [0:2], row [998:2])
#line 300
#pragma acc parallel loop present(row [0:2], row [998:2])
  for (int i = 0; i < 2; i++) row[998 + i] = row[i];
}

int main(void) {
  static const struct Expectation kCases[] = {
      REFUSED(absent_local_section, "errors.c:100*pressure"),
      REFUSED(absent_member, "errors.c:200*coarse.volume"),
      ENDS(pointer_with_no_clause, 1, "*libacc: error: *lost*"),
      ENDS(pointer_beside_another, 1, "*libacc: error: *lost*"),
      PASSES(pointer_that_is_not_reached),
      PASSES(both_ends_of_an_array),
      PASSES(elements_and_an_empty_section),
      REFUSED(ends_that_lie_apart, "errors.c:300*row*lie apart"),
      {0}};
  return check_each(kCases);
}
