// For OpenACC programs in C that test libacc over the stand-in driver. They
// aren't linked with it.

#ifndef TESTS_STAND_IN_PROGRAM_H_
#define TESTS_STAND_IN_PROGRAM_H_

#include <dlfcn.h>

#include "tests/stand_in/control.h"
#include "tests/support/check.h"

// Calls a function of control.h: STAND_IN(usage)().uploads
#define STAND_IN(name) \
  ((__typeof__(&stand_in_##name))find_control("stand_in_" #name))

static inline void* find_control(const char* name) {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  CHECK(driver != NULL);
  void* const function = dlsym(driver, name);
  CHECK(function != NULL);
  return function;
}

// Calls a function of the stand-in or of a real driver, which must succeed.
// Its arguments are integers and pointers, which travel alike in a call of
// either kind.
#define DRIVER(function, first, ...)                                \
  CHECK(((int (*)(__typeof__(first), ...))find_control(#function))( \
            first, ##__VA_ARGS__) == 0)

#endif  // TESTS_STAND_IN_PROGRAM_H_
