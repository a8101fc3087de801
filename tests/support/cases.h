// A program of named cases. It runs those that its arguments name, or all.

#ifndef TESTS_SUPPORT_CASES_H_
#define TESTS_SUPPORT_CASES_H_

#include <stdio.h>
#include <string.h>

#include "tests/support/check.h"

enum { MAX_CASES = 64 };

static struct {
  const char* name;
  void (*run)(void);
} cases[MAX_CASES];
static int case_count;

#define CASE(function)                                            \
  static void function(void);                                     \
  __attribute__((constructor)) static void add_##function(void) { \
    CHECK(case_count < MAX_CASES);                                \
    cases[case_count].name = #function;                           \
    cases[case_count++].run = function;                           \
  }                                                               \
  static void function(void)

static inline void run_case(const char* name) {
  int i = 0;
  while (i < case_count && strcmp(cases[i].name, name) != 0) ++i;
  CHECK(i < case_count);
  fprintf(stderr, "case %s\n", name);
  cases[i].run();
#ifdef AFTER_EACH_CASE
  AFTER_EACH_CASE();
#endif
}

int main(int argc, char** argv) {
  CHECK(case_count > 0);
  for (int i = 1; i < argc; ++i) run_case(argv[i]);
  for (int i = 0; argc == 1 && i < case_count; ++i) run_case(cases[i].name);
  return 0;
}

#endif  // TESTS_SUPPORT_CASES_H_
