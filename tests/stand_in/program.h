// For OpenACC programs in C that test libacc over the stand-in driver. They
// aren't linked with it, and each has several cases, chosen by its argument.

#ifndef TESTS_STAND_IN_PROGRAM_H_
#define TESTS_STAND_IN_PROGRAM_H_

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/stand_in/control.h"

// A failed check aborts, which no test mistakes for one of libacc's errors.
#define CHECK(condition) \
  ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

// Calls a function of control.h: STAND_IN(usage)().uploads
#define STAND_IN(name) \
  ((__typeof__(&stand_in_##name))find_control("stand_in_" #name))

static inline void check_failed(const char* file, int line, const char* text) {
  fprintf(stderr, "%s:%d: check failed: %s\n", file, line, text);
  abort();
}

static inline void* find_control(const char* name) {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  CHECK(driver != NULL);
  void* const control = dlsym(driver, name);
  CHECK(control != NULL);
  return control;
}

struct Case {
  const char* name;
  void (*run)(void);
};

#define CASE(function) \
  { #function, function }

// Runs the case that the command line names. `cases` ends with an empty one.
static inline int run_case(const struct Case* cases, int argc, char** argv) {
  CHECK(argc == 2);
  while (cases->name != NULL && strcmp(cases->name, argv[1]) != 0) ++cases;
  CHECK(cases->name != NULL);
  cases->run();
  return EXIT_SUCCESS;
}

#endif  // TESTS_STAND_IN_PROGRAM_H_
