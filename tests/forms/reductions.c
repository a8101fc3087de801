// Reductions on arrays, sections, structs and members, and nests whose loops
// don't all repeat the clause.

#include <stdbool.h>
#include <stdlib.h>

#include "tests/support/check.h"

enum { kN = 600, kBins = 40 };

static void small_array(void) {
  long moments[3] = {1, 0, 0};
#pragma acc parallel loop reduction(+ : moments)
  for (int i = 0; i < kN; ++i) {
    moments[0] += 1;
    moments[1 + i % 2] += i;
  }
  CHECK(moments[0] == kN + 1 && moments[1] == 89700 && moments[2] == 90000);
}

static void histogram_in_a_section(int bins) {
  int* counts = calloc(bins + 2, sizeof *counts);
  counts[0] = counts[bins + 1] = -1;
  counts[1] = 100;
#pragma acc parallel loop reduction(+ : counts [1:bins])
  for (int i = 0; i < kN; ++i) counts[1 + i % bins] += 2;
  CHECK(counts[0] == -1 && counts[bins + 1] == -1);
  CHECK(counts[1] == 100 + 2 * kN / bins && counts[bins] == 2 * kN / bins);
  free(counts);
}

// No single statement updates an element, so each iteration needs its own copy.
static void maximum_by_branch(int bins) {
  double* peaks = calloc(bins, sizeof *peaks);
  peaks[3] = 1e6;
#pragma acc parallel loop reduction(max : peaks [0:bins])
  for (int i = 0; i < kN; ++i) {
    if (i > peaks[i % bins]) peaks[i % bins] = i;
  }
  CHECK(peaks[0] == kN - bins && peaks[3] == 1e6 && peaks[bins - 1] == kN - 1);
  free(peaks);
}

struct Totals {
  int count;
  double sums[2];
};

static void whole_struct(void) {
  struct Totals totals = {5, {0, 1}};
#pragma acc parallel loop reduction(+ : totals)
  for (int i = 0; i < kN; ++i) {
    totals.count += 1;
    totals.sums[1] += 0.5;
  }
  CHECK(totals.count == kN + 5 && totals.sums[0] == 0 && totals.sums[1] == 301);
}

static void member(struct Totals* totals) {
#pragma acc parallel loop reduction(+ : totals->count)
  for (int i = 0; i < kN; ++i) totals->count += i;
  CHECK(totals->count == 179707);
}

static void array_in_a_nest(void) {
  int rows[2] = {0, 0};
#pragma acc parallel loop gang reduction(+ : rows)
  for (int j = 0; j < 6; ++j) {
#pragma acc loop vector reduction(+ : rows)
    for (int i = 0; i < 50; ++i) rows[j % 2] += 1;
  }
  CHECK(rows[0] == 150 && rows[1] == 150);
}

static void element_in_an_inner_loop(void) {
  int sums[6] = {0};
#pragma acc parallel loop gang copy(sums)
  for (int j = 0; j < 6; ++j) {
#pragma acc loop vector reduction(+ : sums[j])
    for (int i = 0; i < 50; ++i) sums[j] += j;
  }
  CHECK(sums[0] == 0 && sums[5] == 250);
}

static void clause_on_one_loop_only(void) {
  int outer = 0, inner = 0;
#pragma acc parallel loop gang reduction(+ : outer)
  for (int j = 0; j < 6; ++j) {
#pragma acc loop vector reduction(+ : inner)
    for (int i = 0; i < 50; ++i) outer += 1, inner += 2;
  }
  CHECK(outer == 300 && inner == 600);
}

static void truth_values(void) {
  bool any = false;
  int all = 2;
  float none = 0;
#pragma acc parallel loop reduction(+ : any) reduction(&& : all) reduction(|| : none)
  for (int i = 0; i < kN; ++i) {
    any += i % 2;
    all = all && i + 1;
    none = none || i < 0;
  }
  CHECK(any == true && all && none == 0);
}

int main(void) {
  small_array();
  histogram_in_a_section(kBins);
  maximum_by_branch(kBins);
  whole_struct();
  member(&(struct Totals){.count = 7});
  array_in_a_nest();
  element_in_an_inner_loop();
  clause_on_one_loop_only();
  truth_values();
  return 0;
}
