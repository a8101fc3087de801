// Sections and clauses that accx.h refuses, before any byte moves.

#include <accx.h>
#include <openacc.h>
#include <stdint.h>

#include "tests/support/children.h"

static int matrix[4][6];

static void check_untouched(const char* message, void* context) {
  (void)message;
  (void)context;
  static const int kZeros[4][6];
  acc_wait_all();
  CHECK(memcmp(matrix, kZeros, sizeof matrix) == 0);
}

// Makes the first rows present, with other values than the host's zeros.
static accx_section prepare(int rows) {
  memset(matrix, 1, sizeof matrix);
  acc_copyin(matrix, rows * sizeof matrix[0]);
  memset(matrix, 0, sizeof matrix);
  accx_set_error_callback(check_untouched, NULL);
  return (accx_section){matrix, sizeof(int), 2, {{4, 0, 4, 1}, {6, 0, 6, 1}}};
}

static void update_slice(int dimension, accx_slice slice) {
  accx_section section = prepare(4);
  section.slices[dimension] = slice;
  accx_update_self(&section, acc_async_sync);
}

static void past_the_end(void) { update_slice(1, (accx_slice){6, 2, 3, 2}); }
static void before_the_start(void) {
  update_slice(0, (accx_slice){4, 1, 3, -1});
}
static void huge_step(void) {
  update_slice(1, (accx_slice){6, 0, 3, PTRDIFF_MIN});
}
static void huge_count(void) {
  update_slice(0, (accx_slice){4, 0, SIZE_MAX, 1});
}
static void huge_extent(void) {
  update_slice(0, (accx_slice){SIZE_MAX / 8, 0, 2, 1});
}

static void last_row_absent(void) {
  accx_section column = prepare(3);
  column.slices[1].count = 1;
  accx_update_self(&column, acc_async_sync);
}

static void huge_rank(void) {
  accx_section section = prepare(4);
  section.rank = ACCX_MAX_RANK + 1;
  accx_update_self(&section, acc_async_sync);
}

static void null_section(void) { accx_update_device(NULL, acc_async_sync); }

static void download(size_t element_size, size_t rows, size_t columns) {
  const accx_section to = prepare(4);
  accx_section from = {acc_deviceptr(matrix),
                       element_size,
                       2,
                       {{rows, 0, rows, 1}, {8, 0, columns, 1}}};
  accx_memcpy_from_device(&to, &from, acc_async_sync);
}

static void counts_differ(void) { download(sizeof(int), 4, 5); }
static void elements_differ(void) { download(2, 4, 6); }
static void source_overruns(void) { download(sizeof(int), 4, 6); }

static void huge_pitched_array(void) {
  accx_malloc_pitched(8, SIZE_MAX / 4, 3, 3);
}
static void huge_pitch(void) { accx_malloc_pitched(1, 1, 1, SIZE_MAX - 2); }

// The clause comes after one that is valid.
static void run(void (*routine)(const accx_directive*), accx_action valid,
                accx_action action, accx_dimension dimension) {
  prepare(4);
  const accx_clause clauses[] = {
      {valid, 0, matrix, sizeof matrix},
      {action, 0, matrix, sizeof(int), 1, &dimension, NULL, "matrix"}};
  routine(&(accx_directive){clauses, 2, acc_async_sync, "solver.x", 12});
}

static void huge_stride(void) {
  run(accx_update, accx_self, accx_self, (accx_dimension){3, PTRDIFF_MAX});
}
static void stride_below_zero(void) {
  run(accx_update, accx_self, accx_self,
      (accx_dimension){2, -((ptrdiff_t)1 << 60)});
}
static void second_clause_overruns(void) {
  run(accx_update, accx_self, accx_self, (accx_dimension){25, sizeof(int)});
}
static void gaps_in_a_copy(void) {
  run(accx_exit_data, accx_copyout, accx_copyout, (accx_dimension){3, 8});
}
static void unknown_action(void) {
  run(accx_exit_data, accx_copyout, (accx_action)99, (accx_dimension){1, 4});
}

// Two elements at one address, and a gap, add up to the size of the whole.
static void gaps_hidden_by_repeats(void) {
  const accx_dimension dimensions[] = {{2, 12}, {2, 0}};
  const accx_clause clause = {accx_copyin, 0, matrix,
                              sizeof(int), 2, dimensions};
  accx_enter_data(&(accx_directive){&clause, 1, acc_async_sync});
}

static void null_directive(void) { accx_data_begin(NULL); }

int main(void) {
  return check_each((struct Expectation[]){
      REFUSED(past_the_end, "leaves its array in dimension 2"),
      REFUSED(before_the_start, "leaves its array in dimension 1"),
      REFUSED(huge_step, "leaves its array in dimension 2"),
      REFUSED(huge_count, "leaves its array in dimension 1"),
      REFUSED(huge_extent, "overflows in dimension 1"),
      REFUSED(last_row_absent, "present"),
      REFUSED(huge_rank, "rank 16"),
      REFUSED(null_section, "the section is null"),
      REFUSED(counts_differ, "dimension 2 of the destination has 6*has 5"),
      REFUSED(elements_differ, "4 bytes at the destination, but 2"),
      REFUSED(source_overruns, "overruns its block"),
      REFUSED(huge_pitched_array, "overflows"),
      REFUSED(huge_pitch, "overflows"),
      REFUSED(huge_stride, "solver.x:12*overflows in dimension 1"),
      REFUSED(stride_below_zero, "solver.x:12"),
      REFUSED(second_clause_overruns, "partly present*matrix"),
      REFUSED(gaps_in_a_copy, "on matrix names elements with gaps"),
      REFUSED(gaps_hidden_by_repeats, "gaps"),
      REFUSED(unknown_action, "an action that this directive does not take"),
      REFUSED(null_directive, "null"),
      REFUSED(accx_data_end, "none is open"),
      {0}});
}
