/* A present array, and a check of exactly which elements an update fetched. */

#ifndef TESTS_SECTIONS_CUBE_H_
#define TESTS_SECTIONS_CUBE_H_

#include <openacc.h>
#include <string.h>

#include "tests/support/check.h"

enum { kPlanes = 4, kRows = 5, kColumns = 6 };
static int cube[kPlanes][kRows][kColumns];

/* Leaves -1 in every element on the device, and 0 on the host. */
static inline void reset_bytes(void* data, size_t bytes) {
  memset(data, -1, bytes);
  acc_update_device(data, bytes);
  memset(data, 0, bytes);
}

/* `named` is a condition on the indices i, j and k. */
#define CHECK_FETCHED(named)                                             \
  do {                                                                   \
    int i, j, k;                                                         \
    for (i = 0; i < kPlanes; i++)                                        \
      for (j = 0; j < kRows; j++)                                        \
        for (k = 0; k < kColumns; k++) CHECK(-cube[i][j][k] == (named)); \
    reset_bytes(cube, sizeof cube);                                      \
  } while (0)

static inline void fetch_last_column(void) {
#pragma acc update self(cube[:][:][kColumns - 1])
}

#endif /* TESTS_SECTIONS_CUBE_H_ */
