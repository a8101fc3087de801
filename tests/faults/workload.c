#include "tests/faults/workload.h"

#include <accx.h>
#include <openacc.h>
#include <string.h>

#include "tests/support/check.h"

enum { kLength = 64 };

static void kernels(void) {
  int values[kLength];
  int sum = 5;
#pragma acc data copyout(values)
  {
#pragma acc parallel loop num_gangs(2)
    for (int i = 0; i < kLength; ++i) values[i] = i;
#pragma acc parallel loop num_gangs(2) reduction(+ : sum)
    for (int i = 0; i < kLength; ++i) sum += values[i];
    CHECK(sum == 5 + kLength * (kLength - 1) / 2);
  }
  for (int i = 0; i < kLength; ++i) CHECK(values[i] == i);
}

static void attached_pointers(void) {
  enum { kCells = 4 };
  static int storage[kCells][2];
  struct {
    int* data;
    int scale;
  } cells[kCells];

#pragma acc enter data create(cells)

  for (int i = 0; i < kCells; ++i) {
    cells[i].data = storage[i];
    cells[i].scale = i + 1;
    storage[i][0] = 10;

#pragma acc enter data copyin(cells[i].data[:2])
  }

#pragma acc update device(cells)
#pragma acc parallel loop num_gangs(1) present(cells)
  for (int i = 0; i < kCells; ++i) {
    cells[i].data[1] = cells[i].data[0] * cells[i].scale++;
  }

#pragma acc update self(cells)
  for (int i = 0; i < kCells; ++i) {
    CHECK(cells[i].data == storage[i] && cells[i].scale == i + 2);

#pragma acc exit data copyout(cells[i].data[:2])
    CHECK(storage[i][1] == 10 * (i + 1));
  }

#pragma acc exit data delete(cells)
}

static void queues(void) {
  int values[kLength];
  for (int i = 0; i < kLength; ++i) values[i] = i;
#pragma acc enter data copyin(values) async(1)
  for (int queue = 1; queue <= 2; ++queue) {
#pragma acc parallel loop num_gangs(1) present(values) async(queue) wait(1)
    for (int i = 0; i < kLength; ++i) values[i] = values[i] * 10 + queue;
  }
#pragma acc update self(values[ : 1]) async(2)
  while (!acc_async_test(2)) {
  }
  CHECK(values[0] == 12);
#pragma acc exit data copyout(values) async(1) wait(2)
#pragma acc wait
  for (int i = 0; i < kLength; ++i) CHECK(values[i] == i * 100 + 12);
}

static void strided_copies(void) {
  enum { kRows = 32, kWidth = 4096, kColumn = 3 };
  static int grid[kRows][kWidth];
  for (int i = 0; i < kRows * kWidth; ++i) grid[i / kWidth][i % kWidth] = i;
#pragma acc enter data copyin(grid)
  memset(grid, 0, sizeof grid);

  const accx_section column = {
      grid, sizeof(int), 2, {{kRows, 0, kRows, 1}, {kWidth, kColumn, 1, 1}}};
  accx_update_self(&column, acc_async_sync);
  for (int row = 0; row < kRows; ++row) {
#pragma acc update self(grid[row][1024:1024]) async(1)
  }
  acc_wait(1);
  for (int i = 0; i < kRows * kWidth; ++i) {
    const int x = i % kWidth;
    CHECK(grid[i / kWidth][x] == (x == kColumn || x / 1024 == 1 ? i : 0));
  }

#pragma acc exit data delete(grid)
}

// No copy engine takes this shape, so libacc's own kernel must.
static void copy_within_device(void) {
  enum { kCount = 2048 };
  int values[kCount];
  for (int i = 0; i < kCount; ++i) values[i] = i;
#pragma acc data copy(values)
  {
    void* const device = acc_deviceptr(values);
    const accx_section even = {
        device, sizeof(int), 1, {{kCount, 0, kCount / 4, 2}}};
    const accx_section last = {
        device, sizeof(int), 1, {{kCount, kCount - 1, kCount / 4, -1}}};
    accx_memcpy_device(&even, &last, acc_async_sync);
  }
  for (int i = 0; i < kCount; ++i) {
    const int copied = i < kCount / 2 && i % 2 == 0;
    CHECK(values[i] == (copied ? kCount - 1 - i / 2 : i));
  }
}

static void large_copies(void) {
  enum { kCount = 3 << 17 };
  static int sent[kCount];
  static int received[kCount];
  for (int i = 0; i < kCount; ++i) sent[i] = i;
  void* const device = acc_malloc(sizeof sent);
  // This routine reports a lack of memory by its result.
  if (device == NULL) return;
  acc_memcpy_to_device(device, sent, sizeof sent);
  acc_memcpy_from_device(received, device, sizeof sent);
  acc_free(device);
  CHECK(memcmp(sent, received, sizeof sent) == 0);
}

void run_workload(void) {
  kernels();
  attached_pointers();
  queues();
  strided_copies();
  copy_within_device();
  large_copies();
}
