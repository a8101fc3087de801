/* A directive with one bad section moves nothing, and names its line. */

#include <accx.h>
#include <stdio.h>

#include "tests/sections/cube.h"

static void report(const char* message, void* context) {
  (void)message, (void)context;
  fprintf(stderr, "the first section %s\n", cube[0][0][0] ? "moved" : "stayed");
}

int main(void) {
  int rows = kRows + 1;
  accx_set_error_callback(report, NULL);
#pragma acc enter data create(cube)
  reset_bytes(cube, sizeof cube);
  /* clang-format off */
#pragma acc update self(cube[:][:][0], cube[3][0:rows][0])
  return 0;
}
