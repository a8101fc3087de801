#ifndef TESTS_KERNELS_REQUIRE_H_
#define TESTS_KERNELS_REQUIRE_H_

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                             \
  do {                                                                 \
    if (!(condition)) {                                                \
      fprintf(stderr, "%s, line %d: not so: %s\n", __func__, __LINE__, \
              #condition);                                             \
      exit(1);                                                         \
    }                                                                  \
  } while (0)

#endif  // TESTS_KERNELS_REQUIRE_H_
