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

static void two_sections_of_one_array(void) {
  long all[8] = {0, 0, 5}, *s = all;
#pragma acc parallel loop reduction(+ : s [0:2]) reduction(max : s [6:2])
  for (int i = 0; i < kN; ++i) {
    s[i % 2] += i;
    if (i > s[6 + i % 2]) s[6 + i % 2] = i;
  }
  CHECK(s[0] == 89700 && s[1] == 90000 && s[6] == kN - 2 && s[7] == kN - 1);
#pragma acc parallel loop copy(all) reduction(+ : all [3:2])
  for (int i = 0; i < kN; ++i) all[3 + i % 2] += all[2];
  CHECK(all[2] == 5 && all[3] == 5 * kN / 2 && all[4] == all[3]);
#pragma acc parallel loop copy(s [0:8]) reduction(+ : s[0])
  for (int i = 0; i < kN; ++i) s[0] += s[2];
  CHECK(s[0] == 89700 + 5 * kN);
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

static void array_with_a_clause_outside_only(void) {
  int counts[2] = {0, 0};
  int peaks[40] = {0};
#pragma acc parallel num_gangs(3) reduction(+ : counts) reduction(max : peaks)
  {
#pragma acc loop gang
    for (int j = 0; j < 6; ++j) {
#pragma acc loop vector
      for (int i = 0; i < 50; ++i) {
        ++counts[i % 2];
        if (i * j > peaks[i % 2]) peaks[i % 2] = i * j;
      }
    }
#pragma acc loop gang vector
    for (int i = 0; i < 50; ++i) counts[0] += 2;
#pragma acc loop gang vector
    for (int i = 2; i < 40; ++i) {
      if (i > peaks[i]) peaks[i] = i;
    }
  }
  CHECK(counts[0] == 250 && counts[1] == 150);
  CHECK(peaks[0] == 240 && peaks[1] == 245 && peaks[39] == 39);
}

static void matrix_of_variable_size(int n, int counts[n][n]) {
#pragma acc parallel loop reduction(+ : counts[0:n][0:n])
  for (int i = 0; i < kN; ++i) counts[i % n][1]++;
#pragma acc parallel loop reduction(max : counts[0:n][0:n])
  for (int i = 0; i < kN; ++i) {
    if (i > counts[i % n][0]) counts[i % n][0] = i;
  }
  CHECK(counts[2][1] == kN / n && counts[n - 1][0] == kN - 1 &&
        counts[0][2] == 0);
}

// GCC would move the lanes' exchange of a constant out of the workers' loop.
static void constant_result(void) {
  float peaks[4][3];
#pragma acc parallel loop gang copyout(peaks)
  for (int k = 0; k < 4; ++k) {
#pragma acc loop worker
    for (int j = 0; j < 3; ++j) {
      float peak = 0;
#pragma acc loop vector reduction(max : peak)
      for (int i = 0; i < 40; ++i) peak = peak > 1 ? peak : 1;
      peaks[k][j] = peak;
    }
  }
  CHECK(peaks[0][0] == 1 && peaks[3][2] == 1);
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
  CHECK(any == true && all == 1 && none == 0);
}

// Whatever a variable starts with, `&&` and `||` leave 0 or 1 in it.
#define ONE_OR_ZERO(name, type, directive)                    \
  static void name(void) {                                    \
    type all = 6, any = -4, none = 0, not_all = 6;            \
    _Pragma("acc data copy(any)")                             \
        _Pragma(directive) for (int i = 0; i < kN; ++i) {     \
      all = all && i + 2;                                     \
      any = any || i < 0;                                     \
      none = none || i < 0;                                   \
      not_all = not_all && i != 77;                           \
    }                                                         \
    CHECK(all == 1 && any == 1 && none == 0 && not_all == 0); \
  }

ONE_OR_ZERO(
    truth_of_ints, int,
    "acc parallel loop reduction(&&:all,not_all) reduction(||:any,none)")
ONE_OR_ZERO(truth_of_chars, signed char,
            "acc kernels loop reduction(&&:all,not_all) reduction(||:any,none)")
ONE_OR_ZERO(
    truth_of_complex_numbers, float _Complex,
    "acc parallel loop reduction(&&:all,not_all) reduction(||:any,none)")
ONE_OR_ZERO(
    truth_of_doubles, double,
    "acc parallel loop reduction(&&:all,not_all) reduction(||:any,none)")

static void truth_of_a_construct(void) {
  float any = -4;
  float none = 0;
  long all = 6;
#pragma acc parallel num_gangs(3) reduction(|| : any, none) reduction(&& : all)
  {
    any = any || kN < 0;
    none = none || kN < 0;
    all = all && kN;
  }
  CHECK(any == 1 && none == 0 && all == 1);
}

static void truth_in_inner_loops_and_arrays(void) {
  int found[4];
  int few[2] = {6, 6};
  int many[40] = {6, 6};
#pragma acc parallel loop gang copyout(found)
  for (int j = 0; j < 4; ++j) {
    int any = j & 2;
#pragma acc loop vector reduction(|| : any)
    for (int i = 0; i < kN; ++i) {
      if (j == 1 && i > 3) any = i;
    }
    found[j] = any;
  }
  CHECK(found[0] == 0 && found[1] == 1 && found[2] == 1);
#pragma acc parallel loop reduction(&& : few, many)
  for (int i = 0; i < kN; ++i) {
    few[i % 2] = few[i % 2] && i != 7;
    many[i % 40] = many[i % 40] && i != 41;
  }
  CHECK(few[0] == 1 && few[1] == 0 && many[0] == 1 && many[1] == 0);
}

int main(void) {
  small_array();
  two_sections_of_one_array();
  histogram_in_a_section(kBins);
  maximum_by_branch(kBins);
  whole_struct();
  member(&(struct Totals){.count = 7});
  array_in_a_nest();
  element_in_an_inner_loop();
  clause_on_one_loop_only();
  array_with_a_clause_outside_only();
  matrix_of_variable_size(5, (int[5][5]){{0}});
  constant_result();
  truth_values();
  truth_of_ints();
  truth_of_chars();
  truth_of_doubles();
  truth_of_complex_numbers();
  truth_of_a_construct();
  truth_in_inner_loops_and_arrays();
  return 0;
}
