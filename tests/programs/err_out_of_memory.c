/* create() of 1 TiB of reserved, untouched address space.
   Right: an out-of-memory error holding the requested byte count; it should
   also give free/total/pooled bytes and the largest live mappings, in a few
   lines. */
#include <sys/mman.h>

#include "check.h"
static const size_t bytes = (size_t)1 << 40;
static char* p;
static void body(void) {
#pragma acc enter data create(p[0:bytes])
}
int main(void) {
  p = mmap(0, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
           0);
  CHECK(p != MAP_FAILED);
  expect_error(body);
  CHECK(says_number(bytes));
}
