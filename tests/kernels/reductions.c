// Every reduction operator, on every kind of number, at every level. The data
// make each result exact in any order, so it must equal the host's.

#include <complex.h>

#include "tests/support/check.h"

enum { N = 1500 };

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

// Runs the loop once on the host, into `expected`, and once on the device.
#define COMPARE(T, CLAUSES, START, BODY, RESULTS, ...)         \
  for (int round = 0; round < 3; ++round) {                    \
    T START;                                                   \
    for (int i = 0; i < N; ++i) BODY;                          \
    const T expected[] = {RESULTS};                            \
    {                                                          \
      T START;                                                 \
      PRAGMA(acc parallel loop __VA_ARGS__ CLAUSES)            \
      for (int i = 0; i < N; ++i) BODY;                        \
      const T actual[] = {RESULTS};                            \
      for (size_t k = 0; k < sizeof actual / sizeof(T); ++k) { \
        CHECK(actual[k] == expected[k]);                       \
      }                                                        \
    }                                                          \
  }

// The first two rounds start alike, and the third does not.
#define ARITHMETIC_START sum = round > 1, product = 1, most = -99, least = 99
#define ARITHMETIC_RESULTS sum, product, most, least
#define ARITHMETIC_CLAUSES                                        \
  reduction(+ : sum) reduction(* : product) reduction(max : most) \
                                   reduction(min : least)
#define ARITHMETIC_BODY(T)                   \
  {                                          \
    const T value = (i * 37 + 5) % 101 - 40; \
    sum += value;                            \
    product *= i % 301 == 7 ? -2 : 1;        \
    most = value > most ? value : most;      \
    least = value < least ? value : least;   \
  }
#define ARITHMETIC(T, ...)                                             \
  COMPARE(T, ARITHMETIC_CLAUSES, ARITHMETIC_START, ARITHMETIC_BODY(T), \
          ARITHMETIC_RESULTS, __VA_ARGS__)

#define BITWISE_START both = -1, either = 0, parity = round, all = 1, any = 0
#define BITWISE_RESULTS both, either, parity, all, any
#define BITWISE_CLAUSES \
  reduction(& : both) reduction(| : either) reduction(^ : parity) reduction(&& : all) reduction(|| : any)
#define BITWISE_BODY(T)                                   \
  {                                                       \
    const T bit = (T)1 << (i / 99 * 4 % (8 * sizeof(T))); \
    both &= ~bit;                                         \
    either |= bit;                                        \
    parity ^= bit * i;                                    \
    all = all && i != N - 1 + round;                      \
    any = any || i == N - 1 + round;                      \
  }
#define BITWISE(T, ...)                                                        \
  COMPARE(T, BITWISE_CLAUSES, BITWISE_START, BITWISE_BODY(T), BITWISE_RESULTS, \
          __VA_ARGS__)

#define ALL_TYPES(...)              \
  ARITHMETIC(int, __VA_ARGS__)      \
  ARITHMETIC(long, __VA_ARGS__)     \
  ARITHMETIC(unsigned, __VA_ARGS__) \
  ARITHMETIC(float, __VA_ARGS__)    \
  ARITHMETIC(double, __VA_ARGS__)   \
  BITWISE(unsigned, __VA_ARGS__)    \
  BITWISE(unsigned long, __VA_ARGS__)

static void gangs_and_vectors(void) { ALL_TYPES(gang vector) }

static void workers(void) {
  ALL_TYPES(gang worker vector num_gangs(3) num_workers(4))
}

static void long_vectors(void) {
  ALL_TYPES(gang vector num_gangs(3) vector_length(128))
}

static void workers_with_long_vectors(void) {
  ARITHMETIC(double,
             gang worker vector num_gangs(2) num_workers(3) vector_length(64))
}

// GCC takes a lock for these, or swaps two numbers at once.
static void odd_sizes(void) {
  short narrow = 3;
  float complex pair = 1;
  double complex wide = I;
#pragma acc parallel loop reduction(+ : narrow, pair, wide)
  for (int i = 0; i < N; ++i) {
    narrow += 2;
    pair += I;
    wide += 1;
  }
  CHECK(narrow == 3 + 2 * N && pair == 1 + N * I && wide == N + I);
}

// An inner reduction runs many times in one kernel.
static void rows(void) {
  enum { ROWS = 9, COLUMNS = 300 };
  double sums[ROWS];
#pragma acc parallel loop gang num_gangs(2) vector_length(128) copyout(sums)
  for (int row = 0; row < ROWS; ++row) {
    double sum = row;
#pragma acc loop vector reduction(+ : sum)
    for (int column = 0; column < COLUMNS; ++column) sum += row + 1;
    sums[row] = sum;
  }
  for (int row = 0; row < ROWS; ++row) {
    CHECK(sums[row] == row + (row + 1) * COLUMNS);
  }
}

static void into_present_variable(void) {
  double sum = 1;
#pragma acc data copy(sum)
  for (int round = 0; round < 3; ++round) {
#pragma acc parallel loop reduction(+ : sum) async(1)
    for (int i = 0; i < N; ++i) sum += 1;
#pragma acc wait(1)
  }
  CHECK(sum == 1 + 3 * N);
}

int main(void) {
  gangs_and_vectors();
  workers();
  long_vectors();
  workers_with_long_vectors();
  odd_sizes();
  rows();
  into_present_variable();
}
