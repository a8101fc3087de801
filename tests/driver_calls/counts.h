// The stand-in's counts, as bounds that say what they found when they fail.

#ifndef TESTS_DRIVER_CALLS_COUNTS_H_
#define TESTS_DRIVER_CALLS_COUNTS_H_

#include <inttypes.h>
#include <stdint.h>

#include "tests/stand_in/program.h"

#define CHECK_AT_MOST(count, limit) check_at_most(#count, count, limit)

static inline void check_at_most(const char* what, uint64_t count,
                                 uint64_t limit) {
  if (count <= limit) return;
  fprintf(stderr, "%s is %" PRIu64 ", above %" PRIu64 "\n", what, count, limit);
  abort();
}

static inline void start_counting(void) { STAND_IN(reset_counts)(); }
static inline struct StandInUsage usage(void) { return STAND_IN(usage)(); }
static inline uint64_t calls(const char* name) { return STAND_IN(calls)(name); }

// Everything that moves data. libacc makes some copies with kernels, so these
// count too, except for the program's own.
static inline uint64_t transfers(uint64_t own_launches) {
  const struct StandInUsage now = usage();
  return now.uploads + now.downloads + now.device_copies + now.launches -
         own_launches;
}

static inline uint64_t allocations_and_frees(void) {
  return calls("cuMemAlloc") + calls("cuMemFree") + calls("cuMemHostAlloc") +
         calls("cuMemFreeHost");
}

#endif  // TESTS_DRIVER_CALLS_COUNTS_H_
