// The table of nests that generate.py writes into table.c.

#ifndef TESTS_LOOPS_GENERATED_NESTS_H_
#define TESTS_LOOPS_GENERATED_NESTS_H_

typedef void Routine(int* a, int* b, int* c, const int* map, int n, int m,
                     int d, int w, int* out);

struct Nest {
  int seed;
  int may_alias;
  Routine* parallel;
  Routine* in_order;
};

extern const struct Nest kNests[];
extern const int kNestCount;

#endif  // TESTS_LOOPS_GENERATED_NESTS_H_
