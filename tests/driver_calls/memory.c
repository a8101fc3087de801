// How much memory libacc takes from the driver, and that it gives all back.

#include <limits.h>
#include <openacc.h>
#include <pthread.h>

#include "tests/driver_calls/counts.h"
#include "tests/support/cases.h"

enum { kMiB = 1 << 20, kSlots = 256 };

static void* blocks[kSlots];
static size_t sizes[kSlots];
static size_t in_use;
static size_t peak;

static uint64_t budget(uint64_t peak_in_use) {
  return peak_in_use + peak_in_use / 4 + 64 * kMiB;
}

// Replaces one block, and checks the most that has been held so far.
static void resize(int slot, size_t size) {
  acc_free(blocks[slot]);
  blocks[slot] = size == 0 ? NULL : acc_malloc(size);
  CHECK(size == 0 || blocks[slot] != NULL);
  in_use += size - sizes[slot];
  sizes[slot] = size;
  if (in_use > peak) peak = in_use;
  CHECK_AT_MOST(usage().peak_device_bytes, budget(peak));
}

// No block fits where an earlier one was.
CASE(growing_blocks) {
  for (size_t size = 1000; size < 1000 * (size_t)kMiB; size += size / 8) {
    resize(0, size);
    resize(1, size / 3);
  }
}

// Phases with sizes of their own, as when a program moves to its next stage.
CASE(changing_sizes) {
  const size_t typical[] = {100, 3 * kMiB, 200000, 9 * kMiB, 5000, kMiB};
  unsigned seed = 1;
  for (size_t phase = 0; phase < sizeof typical / sizeof *typical; ++phase) {
    for (int i = 0; i < 4 * kSlots; ++i) {
      const int slot = rand_r(&seed) % kSlots;
      resize(slot, typical[phase] / 2 + rand_r(&seed) % typical[phase]);
    }
    for (int slot = 0; slot < kSlots; ++slot) resize(slot, 0);
  }
}

// The device runs nothing until libacc waits for it.
static void stall_device(void) {
  struct StandInSettings settings = STAND_IN(settings)();
  settings.polls_per_step = INT_MAX;
  STAND_IN(configure)(settings);
}

// Memory that a queue may still use can't be handed to another.
CASE(queued_frees) {
  enum { kBytes = 40 * kMiB };
  static char work[kBytes];
  stall_device();
  for (int i = 0; i < 32; ++i) {
#pragma acc parallel num_gangs(1) create(work) async(i % 8)
    work[0] = 1;
  }
  CHECK_AT_MOST(usage().peak_device_bytes, budget(kBytes));
}

// More is queued than could be staged.
CASE(pinned_memory) {
  enum { kQueues = 8, kPieces = 48, kPiece = 4 * kMiB };
  static char source[kPiece];
  static char received[kPiece];
  for (int i = 0; i < kPiece; ++i) source[i] = (char)(i % 251);
  stall_device();
  for (int queue = 0; queue < kQueues; ++queue) resize(queue, kPiece);
  for (int i = 0; i < kPieces; ++i) {
    acc_memcpy_to_device_async(blocks[i % kQueues], source, kPiece,
                               i % kQueues);
  }
  acc_memcpy_from_device(received, blocks[kQueues - 1], kPiece);
  CHECK(memcmp(source, received, kPiece) == 0);
  CHECK(usage().peak_pinned_bytes > 32 * kMiB);  // The limit is in reach.
  CHECK_AT_MOST(usage().peak_pinned_bytes, 128 * kMiB);
}

CASE(shutdown_frees_all) {
  // The driver would clean up after the last user of the context, and so hide
  // a leak. Another library holds on to it here.
  int (*const init)(unsigned) = find_control("cuInit");
  int (*const retain)(void**, int) = find_control("cuDevicePrimaryCtxRetain");
  void* context = NULL;
  CHECK(init(0) == 0 && retain(&context, 0) == 0);

  static int values[kMiB];
#pragma acc parallel num_gangs(1) copy(values) async(1)
  values[0] = 1;
  acc_shutdown(acc_device_nvidia);
  CHECK(values[0] == 1);
  CHECK_AT_MOST(usage().device_allocations, 0);
  CHECK_AT_MOST(usage().pinned_allocations, 0);
  CHECK_AT_MOST(usage().streams + usage().events + usage().modules, 0);
}

static void* shut_down(void* unused) {
  acc_shutdown(acc_get_device_type());
  return unused;
}

CASE(another_threads_shutdown_makes_room) {
  const size_t most =
      acc_get_property(0, acc_device_nvidia, acc_property_memory) / 5 * 3;
  CHECK(acc_malloc(most) != NULL);
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, shut_down, NULL) == 0);
  CHECK(pthread_join(thread, NULL) == 0);
  CHECK(acc_malloc(most) != NULL);
}
