// Many small copies must reach the driver as a few transfers.

#include <openacc.h>

#include "tests/driver_calls/counts.h"
#include "tests/support/cases.h"

enum { kCells = 4000, kCellLength = 6 };

struct Cell {
  int* data;
  int tag;
};

static struct Cell cells[kCells];

static void enter_cells(void) {
  for (int i = 0; i < kCells; ++i) {
    cells[i] = (struct Cell){calloc(kCellLength, sizeof(int)), i};
    cells[i].data[0] = 3 * i;
  }
#pragma acc enter data copyin(cells)
  for (int i = 0; i < kCells; ++i) {
#pragma acc enter data copyin(cells[i].data[ : kCellLength])
  }
}

static void add_tags(void) {
#pragma acc parallel loop num_gangs(4) present(cells)
  for (int i = 0; i < kCells; ++i) {
    cells[i].data[1] = cells[i].data[0] + cells[i].tag++;
  }
}

static void exit_cells(void) {
  for (int i = 0; i < kCells; ++i) {
#pragma acc exit data copyout(cells[i].data[ : kCellLength])
  }
#pragma acc exit data copyout(cells)
}

CASE(deep_copy) {
  enter_cells();
  add_tags();
  CHECK_AT_MOST(transfers(1), 8);
  CHECK_AT_MOST(calls("cuMemAlloc"), 4);

  start_counting();
  exit_cells();
  CHECK_AT_MOST(transfers(0), 32);
  for (int i = 0; i < kCells; ++i) CHECK(cells[i].data[1] == 4 * i);
}

// The updates must step around every attached pointer.
CASE(parent_update) {
  enter_cells();
  add_tags();
  for (int i = 0; i < kCells; ++i) cells[i].tag = 7;

  start_counting();
#pragma acc update device(cells)
  add_tags();
#pragma acc update self(cells)
  CHECK_AT_MOST(transfers(1), 6);

  for (int i = 0; i < kCells; ++i) CHECK(cells[i].tag == 8);
  exit_cells();
  for (int i = 0; i < kCells; ++i) CHECK(cells[i].data[1] == 3 * i + 7);
}

enum { kRows = 512, kColumns = 256, kHalo = 2 };

static int grid[kRows][kColumns];

static void fill_grid(int base) {
  for (int y = 0; y < kRows; ++y) {
    for (int x = 0; x < kColumns; ++x) grid[y][x] = base + y * kColumns + x;
  }
}

static void check_grid(int halo_base, int inner_base) {
  for (int y = 0; y < kRows; ++y) {
    for (int x = 0; x < kColumns; ++x) {
      const int base = x < kHalo ? halo_base : inner_base;
      CHECK(grid[y][x] == base + y * kColumns + x);
    }
  }
}

CASE(row_updates) {
  fill_grid(1);
#pragma acc data copy(grid)
  {
    fill_grid(2);
    start_counting();
    for (int y = 0; y < kRows; ++y) {
#pragma acc update self(grid[y][ : kHalo]) async(1)
    }
#pragma acc wait(1)
    CHECK_AT_MOST(transfers(0), 1);
    check_grid(1, 2);

    fill_grid(3);
    start_counting();
    for (int y = 0; y < kRows; ++y) {
#pragma acc update device(grid[y][ : kHalo]) async(1)
    }
#pragma acc wait(1)
    CHECK_AT_MOST(transfers(0), 1);
  }
  check_grid(3, 1);
}
