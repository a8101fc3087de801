// However many gangs run, and however they share blocks, each iteration runs
// once and a number that the program gave is kept.

#include <limits.h>
#include <math.h>

#include "tests/support/check.h"

enum { MOST = 40000 };
static int visits[MOST];

static void require_visits(int count, int times) {
  for (int i = 0; i < MOST; ++i) {
    CHECK(visits[i] == (i < count ? times : 0));
    visits[i] = 0;
  }
}

static void small_and_large_in_turn(void) {
  const int lengths[] = {1, MOST, 0, 33, 20001, -5, 32, 4097};
  for (size_t k = 0; k < sizeof lengths / sizeof *lengths; ++k) {
    const int n = lengths[k];
    long count = 0;
#pragma acc parallel loop copy(visits) reduction(+ : count)
    for (int i = 0; i < n; ++i) ++visits[i], ++count;
#pragma acc parallel loop copy(visits)
    for (long i = 3L * n; i > 0; i -= 3) ++visits[i / 3 - 1];
    CHECK(count == (n < 0 ? 0 : n));
    require_visits(n, 2);
  }
}

static void given_numbers_are_exact(void) {
  const int numbers[] = {1, 2, 7, 8, 9, 10, 264, 397, 528, 530, 531, 1061};
  for (size_t k = 0; k < sizeof numbers / sizeof *numbers; ++k) {
    int gangs = 0;
#pragma acc parallel num_gangs(numbers[k]) reduction(+ : gangs) copy(visits)
    {
      ++gangs;
#pragma acc loop gang vector
      for (int i = 0; i < 2000; ++i) ++visits[i];
    }
    CHECK(gangs == numbers[k]);
    require_visits(2000, 1);
  }
}

static void several_loops(int few, int many) {
#pragma acc parallel copy(visits)
  {
#pragma acc loop gang vector
    for (int i = 0; i < few; ++i) ++visits[i];
#pragma acc loop gang(static : 3)
    for (int i = few; i < many; ++i) ++visits[i];
  }
  require_visits(many, 1);
}

static void length_known_only_on_the_device(void) {
  int n = 1;
#pragma acc data copyin(n)
  {
#pragma acc serial present(n)
    n = 5000;
#pragma acc parallel loop present(n) copy(visits)
    for (int i = 0; i < n; ++i) ++visits[i];
  }
  require_visits(5000, 1);
}

static void near_the_largest_int(int step, int count) {
  const int end = INT_MAX - (1 << 24);
#pragma acc parallel loop copy(visits)
  for (int i = end - count * step; i < end; i += step) {
    ++visits[(end - 1 - i) / step];
  }
  require_visits(count, 1);
}

#pragma acc routine gang
__attribute__((noipa)) static void visit(int* to, int n) {
#pragma acc loop gang vector
  for (int i = 0; i < n; ++i) ++to[i];
}

static void loop_in_a_routine(void) {
#pragma acc parallel num_gangs(1056) num_workers(1) copy(visits)
  visit(visits, MOST);
  require_visits(MOST, 1);
}

// Each gang has this array in its block's shared memory.
static void gang_private_array(void) {
#pragma acc parallel num_gangs(528) copy(visits)
  {
    int row[32];
#pragma acc loop gang
    for (int j = 0; j < 600; ++j) {
#pragma acc loop vector
      for (int i = 0; i < 32; ++i) row[i] = j * 32 + i;
#pragma acc loop vector
      for (int i = 0; i < 32; ++i) ++visits[row[31 - i]];
    }
  }
  require_visits(600 * 32, 1);
}

static void calls_and_early_exits(int skip) {
  int count = 0;
#pragma acc parallel copy(visits) reduction(+ : count)
  if (!skip) {
#pragma acc loop gang vector reduction(+ : count)
    for (int i = 0; i < 3000; ++i) {
      if (i >= 2500) continue;
      visits[i] += cos(i) < 2;
      ++count;
    }
  }
  CHECK(count == (skip ? 0 : 2500));
  require_visits(count, 1);
}

int main(void) {
  small_and_large_in_turn();
  given_numbers_are_exact();
  several_loops(10, 900);
  length_known_only_on_the_device();
  near_the_largest_int(1, MOST);
  near_the_largest_int(7, 100);
  loop_in_a_routine();
  gang_private_array();
  calls_and_early_exits(0);
  calls_and_early_exits(1);
}
