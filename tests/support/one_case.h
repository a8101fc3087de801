// For a program with several cases, of which its argument chooses one.

#ifndef TESTS_SUPPORT_ONE_CASE_H_
#define TESTS_SUPPORT_ONE_CASE_H_

#include <stdlib.h>
#include <string.h>

#include "tests/support/check.h"

struct Case {
  const char* name;
  void (*run)(void);
};

#define NAMED(function) \
  { #function, function }

// Runs the case that the command line names. `cases` ends with an empty one.
static inline int run_case(const struct Case* cases, int argc, char** argv) {
  CHECK(argc == 2);
  while (cases->name != NULL && strcmp(cases->name, argv[1]) != 0) ++cases;
  CHECK(cases->name != NULL);
  cases->run();
  return EXIT_SUCCESS;
}

#endif  // TESTS_SUPPORT_ONE_CASE_H_
