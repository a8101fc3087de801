#ifndef TESTS_SUPPORT_CHECK_H_
#define TESTS_SUPPORT_CHECK_H_

#include <stdio.h>
#include <stdlib.h>

// A failed check aborts, which no test mistakes for one of libacc's errors.
#define CHECK(condition) \
  ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

__attribute__((noreturn)) static inline void check_failed(const char* file,
                                                          int line,
                                                          const char* text) {
  fflush(stdout);
  fprintf(stderr, "%s:%d: check failed: %s\n", file, line, text);
  abort();
}

#endif  // TESTS_SUPPORT_CHECK_H_
