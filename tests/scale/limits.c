/* What libacc must manage at large sizes. The argument names a case. */

#include <accx.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "tests/support/cases.h"

enum { kMillion = 1000000 };

/* This includes pinned memory, and the emulated device's. */
static size_t PeakResidentBytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return (size_t)usage.ru_maxrss << 10;
}

static int objects[kMillion][4];
static int* pointers[kMillion];

/* Steps through all the objects in a scattered order, which leaves an index
   emptier than address order does. */
static int* Scattered(long turn) { return objects[turn * 618033 % kMillion]; }

CASE(mappings) {
  acc_init(acc_get_device_type());
  const size_t before = PeakResidentBytes();
  for (long turn = 0; turn < kMillion; ++turn) {
    acc_create(Scattered(turn), sizeof objects[0]);
  }
  for (long i = 0; i < kMillion; ++i) {
    CHECK(acc_is_present(objects[i], sizeof objects[i]));
    acc_delete(objects[i], sizeof objects[i]);
  }
  /* What the first million left behind serves the second. */
  for (long i = 0; i < kMillion; ++i) acc_create(objects[i], sizeof objects[i]);
  const size_t each = (PeakResidentBytes() - before) / kMillion;
  printf("%zu bytes of host memory a mapping\n", each);
  CHECK(each > 0 && each <= 200);
}

/* The parent comes last, and is updated with all its pointers attached. */
CASE(pointers_in_a_parent) {
  for (long i = 0; i < kMillion; ++i) {
    pointers[i] = objects[i];
    objects[i][3] = (int)i;
    acc_copyin_async(objects[i], sizeof objects[i], acc_async_sync);
    acc_attach((void**)&pointers[i]);
  }
#pragma acc data copy(pointers)
  {
#pragma acc update device(pointers)
#pragma acc parallel loop present(pointers)
    for (long i = 0; i < kMillion; ++i) pointers[i][0] = pointers[i][3] + 1;
#pragma acc update self(pointers)
  }
  for (long i = 0; i < kMillion; ++i) {
    CHECK(pointers[i] == objects[i] && objects[i][0] == 0);
    acc_copyout(objects[i], sizeof objects[i]);
    CHECK(objects[i][0] == i + 1);
  }
}

/* Takes a million steps with no wait. After the first fifth, memory must grow
   by less than 10 bytes a step, which is less than any record of one. */
static void RequireFlatMemory(void (*step)(long turn)) {
  size_t before = 0;
  for (long turn = 0; turn < kMillion; ++turn) {
    if (turn == kMillion / 5) before = PeakResidentBytes();
    step(turn);
  }
  const size_t growth = PeakResidentBytes() - before;
  printf("memory grew by %zu bytes\n", growth);
  CHECK(growth < 10 * (kMillion - kMillion / 5));
  acc_wait_all();
}

static long total;

static void Launch(long turn) {
#pragma acc parallel num_gangs(1) present(total) async(1)
  total += turn;
}

CASE(launches) {
#pragma acc data copy(total)
  RequireFlatMemory(Launch);
  CHECK(total == (long)kMillion * (kMillion - 1) / 2);
}

enum { kRows = 1000 };
static int sent[kRows][8];
static int fetched[kRows][8];

/* Long runs in one direction, which are batched, then alternating ones. */
static void Update(long turn) {
  const long row = turn * 7 % kRows;
  if (turn / 10000 % 10 == 9 ? turn % 2 : turn / 10000 % 2) {
    acc_update_device_async(sent[row], sizeof sent[row], 1);
  } else {
    acc_update_self_async(fetched[row], sizeof fetched[row], 1);
  }
}

CASE(updates) {
#pragma acc data create(sent, fetched)
  {
    for (int row = 0; row < kRows; ++row) sent[row][7] = row;
#pragma acc parallel loop present(fetched)
    for (int row = 0; row < kRows; ++row) fetched[row][7] = -row;
    RequireFlatMemory(Update);
    memset(sent, 0, sizeof sent);
#pragma acc update self(sent)
  }
  for (int row = 0; row < kRows; ++row) {
    CHECK(sent[row][7] == row && fetched[row][7] == -row);
  }
}

/* One mapping whose offsets don't fit in 32 bits, in every way of copying. */
CASE(huge) {
  const size_t count = ((size_t)9 << 29) / sizeof(size_t);
  const size_t step = count / 1000;
  size_t* data = malloc(count * sizeof *data);
  CHECK(data != NULL);
  for (size_t i = 0; i < count; ++i) data[i] = i;
#pragma acc data copy(data[0:count])
  {
#pragma acc parallel loop present(data[0:count])
    for (size_t i = 0; i < count; ++i) data[i] = 3 * data[i] + 1;

    size_t* last = &data[count - 1];
#pragma acc update self(last[0:1])
    CHECK(*last == 3 * (count - 1) + 1 && last[-1] == count - 2);

    const accx_section sparse = {
        data, sizeof *data, 1, {{count, 0, 1000, (ptrdiff_t)step}}};
    accx_update_self(&sparse, acc_async_sync);
    for (size_t i = 0; i < 1000 * step; i += step) {
      CHECK(data[i] == 3 * i + 1 && data[i + 1] == i + 1);
    }
    accx_update_device(&sparse, acc_async_sync);

    size_t* device = acc_deviceptr(data);
    CHECK(acc_deviceptr(last) == device + count - 1);
    CHECK(acc_hostptr(device + count - 1) == last);
  }
  for (size_t i = 0; i < count; ++i) CHECK(data[i] == 3 * i + 1);
  free(data);
}
