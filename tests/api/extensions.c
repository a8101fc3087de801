// The sections, pitched arrays and clauses of accx.h.

#include <accx.h>
#include <openacc.h>
#include <string.h>

#include "tests/support/check.h"

enum { kPlanes = 3, kRows = 5, kColumns = 7 };
typedef int Cube[kPlanes][kRows][kColumns];

#define FOR_EACH(p, r, c)           \
  for (int p = 0; p < kPlanes; ++p) \
    for (int r = 0; r < kRows; ++r) \
      for (int c = 0; c < kColumns; ++c)

static Cube cube;
static Cube copy;

static int label(int p, int r, int c) { return 1 + 100 * p + 10 * r + c; }

static void reset(void) {
  FOR_EACH(p, r, c) cube[p][r][c] = label(p, r, c);
  memset(copy, 0, sizeof copy);
}

static accx_section whole(void* array) {
  return (accx_section){array,
                        sizeof(int),
                        3,
                        {{kPlanes, 0, kPlanes, 0},
                         {kRows, 0, kRows, 0},
                         {kColumns, 0, kColumns, 0}}};
}

// Planes 2 and 0, rows 1 and 2, columns 6, 3 and 0.
static const accx_section kScattered = {
    cube,
    sizeof(int),
    3,
    {{kPlanes, 2, 2, -2}, {kRows, 1, 2, 1}, {kColumns, 6, 3, -3}}};

static int is_scattered(int p, int r, int c) {
  return p != 1 && (r == 1 || r == 2) && c % 3 == 0;
}

static void updates_exactly_the_section(int queue) {
  reset();
  void* const device = acc_copyin(cube, sizeof cube);
  memset(cube, 0, sizeof cube);
  accx_update_self(&kScattered, queue);
  acc_wait(queue);
  FOR_EACH(p, r, c) {
    CHECK(cube[p][r][c] == (is_scattered(p, r, c) ? label(p, r, c) : 0));
    cube[p][r][c] = -label(p, r, c);
  }
  accx_update_device(&kScattered, queue);
  acc_wait(queue);
  acc_memcpy_from_device(copy, device, sizeof copy);
  FOR_EACH(p, r, c) {
    CHECK(copy[p][r][c] == (is_scattered(p, r, c) ? -1 : 1) * label(p, r, c));
  }
  acc_delete(cube, sizeof cube);
}

static void needs_only_the_named_elements(void) {
  reset();
  acc_copyin(cube[1], sizeof cube[1]);
  memset(cube, 0, sizeof cube);
  accx_section column = whole(cube);
  column.slices[0] = (accx_slice){kPlanes, 1, 1, 1};
  column.slices[2] = (accx_slice){kColumns, 4, 1, 1};
  accx_update_self(&column, acc_async_sync);
  FOR_EACH(p, r, c) {
    CHECK(cube[p][r][c] == (p == 1 && c == 4 ? label(p, r, c) : 0));
  }
  acc_delete(cube[1], sizeof cube[1]);
  column.slices[1].count = 0;
  accx_update_self(&column, acc_async_sync);
}

static void copies_through_pitched_arrays(int queue) {
  reset();
  const accx_section first =
      accx_malloc_pitched(sizeof(int), kPlanes, kRows, kColumns);
  const accx_section second =
      accx_malloc_pitched(sizeof(int), kPlanes, kRows, kColumns);
  CHECK(first.array != NULL && first.slices[2].extent * sizeof(int) % 512 == 0);
  accx_section mirrored = first;
  mirrored.slices[2].first = kColumns - 1;
  mirrored.slices[2].step = -1;
  const accx_section source = whole(cube);
  const accx_section target = whole(copy);

  accx_memcpy_to_device(&first, &source, queue);
  accx_memcpy_device(&second, &mirrored, queue);
  accx_memcpy_from_device(&target, &second, queue);
  acc_wait(queue);
  FOR_EACH(p, r, c) CHECK(copy[p][r][c] == label(p, r, kColumns - 1 - c));
  acc_free(first.array);
  acc_free(second.array);
}

static void a_kernel_reads_a_pitched_matrix(void) {
  reset();
  const accx_section matrix =
      accx_malloc_pitched(sizeof(int), 1, kRows, kColumns);
  const accx_section plane = {
      cube[2], sizeof(int), 2, {{kRows, 0, kRows}, {kColumns, 0, kColumns}}};
  accx_memcpy_to_device(&matrix, &plane, acc_async_sync);
  const int* const elements = matrix.array;
  const size_t pitch = matrix.slices[2].extent;
  int found = 0;
#pragma acc serial deviceptr(elements) copyout(found)
  found = elements[3 * pitch + 4];
  CHECK(found == label(2, 3, 4));
  acc_free(matrix.array);
  CHECK(accx_malloc_pitched(8, 1 << 20, 1 << 20, 1 << 10).array == NULL);
}

#define CLAUSE(action, flags, variable) \
  { action, flags, &(variable), sizeof(variable) }
#define DIRECTIVE(...)                                              \
  &(accx_directive) {                                               \
    (accx_clause[]){__VA_ARGS__},                                   \
        sizeof((accx_clause[]){__VA_ARGS__}) / sizeof(accx_clause), \
        acc_async_sync                                              \
  }

static int has_counts(const void* data, size_t structured, size_t dynamic) {
  size_t counts[2] = {0};
  return accx_get_counts(data, &counts[0], &counts[1]) &&
         counts[0] == structured && counts[1] == dynamic;
}

static void clauses_count_and_copy(void) {
  static int value = 1;
  accx_enter_data(DIRECTIVE(CLAUSE(accx_copyin, 0, value)));
  accx_enter_data(DIRECTIVE(CLAUSE(accx_create, 0, value)));
  accx_data_begin(DIRECTIVE(CLAUSE(accx_present, 0, value),
                            CLAUSE(accx_no_create, 0, cube)));
  CHECK(has_counts(&value, 1, 2) && !accx_get_counts(cube, NULL, NULL));
  accx_data_end();
  value = 2;
  accx_update(DIRECTIVE(CLAUSE(accx_device, 0, value),
                        CLAUSE(accx_self, accx_if_present, cube)));
  value = 3;
  accx_exit_data(DIRECTIVE(CLAUSE(accx_copyout, accx_finalize, value)));
  CHECK(value == 2 && !acc_is_present(&value, sizeof value));
}

static void clauses_attach_in_any_order(void) {
  static struct { int* row; } parent = {cube[1][2]};
  const accx_dimension columns = {kColumns, sizeof(int)};
  accx_data_begin(DIRECTIVE({accx_copyin, 0, parent.row, sizeof(int), 1,
                             &columns, (void**)&parent.row},
                            CLAUSE(accx_copy, 0, parent)));
  int* attached = NULL;
  acc_memcpy_from_device(&attached, acc_deviceptr(&parent), sizeof attached);
  CHECK(attached == acc_deviceptr(parent.row) && attached != NULL);
  accx_data_end();
  CHECK(parent.row == cube[1][2]);
}

static void an_implicit_clause_leaves_named_bytes_alone(void) {
  static int pair[2];
  for (unsigned flags = 0; flags <= accx_implicit; flags += accx_implicit) {
    pair[0] = pair[1] = 1;
    accx_data_begin(DIRECTIVE(CLAUSE(accx_copy, flags, pair),
                              CLAUSE(accx_copyin, 0, pair[0])));
    acc_memcpy_to_device(acc_deviceptr(pair), (int[]){2, 2}, sizeof pair);
    accx_data_end();
    CHECK(pair[0] == (flags == accx_implicit ? 1 : 2) && pair[1] == 2);
  }
}

int main(void) {
  updates_exactly_the_section(acc_async_sync);
  updates_exactly_the_section(1);
  needs_only_the_named_elements();
  copies_through_pitched_arrays(acc_async_sync);
  copies_through_pitched_arrays(1);
  a_kernel_reads_a_pitched_matrix();
  clauses_count_and_copy();
  clauses_attach_in_any_order();
  an_implicit_clause_leaves_named_bytes_alone();
  accx_trim();
  return EXIT_SUCCESS;
}
