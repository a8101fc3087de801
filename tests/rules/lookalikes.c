/* C data that resembles what gfortran passes. */

#include <stdint.h>
#include <sys/mman.h>

#include "tests/rules/cases.h"

static void method(void) {}

/* The start of a Fortran type's table has the same layout. */
struct methods {
  int kind;
  size_t size;
  void (*create)(void), (*destroy)(void), (*copy)(void);
};

ON_BOTH(object_with_a_table_of_methods) {
  static const struct methods methods = {1, BYTES, method, method, method};
  struct {
    int* self;
    const struct methods* methods;
  } object = {case_array(0), &methods};
  uintptr_t seen = 0;
#pragma acc serial copyin(object) copyout(seen) async(q)
  seen = (uintptr_t)object.self;
  acc_wait(q);
  CHECK(seen == (uintptr_t)object.self);
}

/* An array that lives on the device alone, under addresses that hold nothing.
   Its sections have the sizes of a `class` variable and of a descriptor. */
ON_BOTH(host_bytes_cannot_be_read) {
  double* const v =
      mmap(NULL, BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int* const other = case_array(0);
  void* const block = acc_malloc(BYTES);
  double seen[2];
  CHECK(v != MAP_FAILED);
  acc_map_data(v, block, BYTES);
#pragma acc parallel loop present(v[0 : 2]) async(q)
  for (int i = 0; i < 2; ++i) v[i] = i + 1;
#pragma acc enter data create(v[0 : 8], other[0 : N]) async(q)
#pragma acc exit data delete (v[0 : 8], other[0 : N]) async(q)
  acc_wait(q);
  acc_memcpy_from_device(seen, block, sizeof seen);
  CHECK(seen[0] == 1 && seen[1] == 2);
  acc_unmap_data(v);
  acc_free(block);
  munmap(v, BYTES);
}
