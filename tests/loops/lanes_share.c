// 2.6.1: the lanes share what their gang, their worker or their routine
// declares.

#include "tests/support/check.h"

enum { kRows = 4, kColumns = 40 };

#pragma acc routine vector
__attribute__((noinline)) static void reverse(int* row) {
  int copy[kColumns];
#pragma acc loop vector
  for (int i = 0; i < kColumns; ++i) copy[i] = row[i];
#pragma acc loop vector
  for (int i = 0; i < kColumns; ++i) row[i] = copy[kColumns - 1 - i];
}

#pragma acc routine vector
__attribute__((noinline)) static void find(const int* row, int wanted,
                                           int* place) {
#pragma acc loop vector
  for (int i = 0; i < kColumns; ++i) {
    if (row[i] == wanted) *place = i;
  }
}

static void in_routines(void) {
  int a[kRows][kColumns];
  int places[kRows];
  for (int i = 0; i < kRows * kColumns; ++i)
    a[i / kColumns][i % kColumns] = i % kColumns;
#pragma acc parallel loop gang copy(a) copyout(places)
  for (int j = 0; j < kRows; ++j) {
    int place = -1;
    reverse(a[j]);
    find(a[j], 100 * (j % 2) + j, &place);
    places[j] = place;
  }
  for (int j = 0; j < kRows; ++j)
    CHECK(places[j] == (j % 2 ? -1 : kColumns - 1 - j));
}

#define IN_LOOP(name, directive)                                               \
  static void name(void) {                                                     \
    double sums[kRows];                                                        \
    _Pragma(directive) for (int j = 0; j < kRows; ++j) {                       \
      float last = 0.5F;                                                       \
      int count = 0;                                                           \
      int table[4] = {1, 1};                                                   \
      struct {                                                                 \
        int flag, other;                                                       \
      } state = {0, 1000};                                                     \
      _Pragma("acc loop vector") for (int i = 0; i < kColumns; ++i) {          \
        if (i == 7 * j - 2) last = -2.25F;                                     \
        if (i == 9) state.flag = 100;                                          \
        if (i == 3) table[i] = 10;                                             \
        _Pragma("acc atomic")++ count;                                         \
      }                                                                        \
      sums[j] = last + count + state.flag + state.other + table[1] + table[3]; \
    }                                                                          \
    for (int j = 0; j < kRows; ++j)                                            \
      CHECK(sums[j] == 1151 + (j == 0 ? 0.5 : -2.25));                         \
  }

IN_LOOP(of_a_gang, "acc parallel loop gang copyout(sums)")
IN_LOOP(of_a_worker,
        "acc parallel loop gang worker num_workers(2) copyout(sums)")

static void only_one_lane_stores(void) {
  int flags[kRows];
#pragma acc parallel loop gang copyout(flags)
  for (int j = 0; j < kRows; ++j) {
    int pair[2] = {0, 0};
#pragma acc loop vector
    for (int i = 0; i < kColumns; ++i) {
      if (i == 7) pair[0] = 1;
    }
    flags[j] = pair[0];
  }
  for (int j = 0; j < kRows; ++j) CHECK(flags[j] == 1);
}

int main(void) {
  only_one_lane_stores();
  in_routines();
  of_a_gang();
  of_a_worker();
}
