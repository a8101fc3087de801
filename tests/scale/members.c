/* A struct that is used only by its members keeps little after its kernel. */

#include <openacc.h>
#include <unistd.h>

#include "tests/support/check.h"

enum { kStructs = 20000, kWarmUp = kStructs / 4 };

static struct holder {
  int* values;
  int scale;
} holders[kStructs];
static int values[kStructs][4];

/* This includes the emulated device's memory. */
static long resident_bytes(void) {
  FILE* const file = fopen("/proc/self/statm", "r");
  long pages = 0;
  CHECK(file != NULL && fscanf(file, "%*d %ld", &pages) == 1);
  fclose(file);
  return pages * sysconf(_SC_PAGESIZE);
}

static void use(struct holder* holder) {
#pragma acc parallel loop present(holder->values[0:4])
  for (int i = 0; i < 4; ++i) holder->values[i] *= holder->scale;
}

int main(void) {
  for (int i = 0; i < kStructs; ++i) {
    struct holder* const holder = &holders[i];
    *holder = (struct holder){values[i], 2};
    values[i][3] = i;
#pragma acc enter data copyin(holder->values[0:4])
  }
  long before = 0;
  for (int i = 0; i < kStructs; ++i) {
    if (i == kWarmUp) before = resident_bytes();
    use(&holders[i]);
  }
  const long each = (resident_bytes() - before) / (kStructs - kWarmUp);
  printf("%ld bytes a struct are left by its kernel\n", each);
  for (int i = 0; i < kStructs; ++i) {
    acc_copyout(values[i], sizeof values[i]);
    CHECK(values[i][3] == 2 * i);
  }
  CHECK(each < 300);
}
