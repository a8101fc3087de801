// Controls of the stand-in CUDA driver, for tests in C and C++.
//
// The stand-in is a libcuda.so.1 that needs no GPU. It refuses what the real
// driver refuses, runs queued work as late as CUDA's rules allow, and
// interprets PTX. A test that links //tests/stand_in calls the functions below.
// Any other program finds the library through LD_LIBRARY_PATH, and is steered
// by the environment variables named here.
//
// STAND_IN_REPORT=FILE appends every count at exit, one "name value" a line:
// the fields of StandInUsage, then each driver function that was called.
// STAND_IN_BACKWARD=1 runs blocks, warps and lanes from the last to the first,
// which shows up a loop whose iterations must keep their order.

#ifndef TESTS_STAND_IN_CONTROL_H_
#define TESTS_STAND_IN_CONTROL_H_

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): also a C header.

#ifdef __cplusplus
extern "C" {
#endif

// The machine that the stand-in imitates.
struct StandInSettings {
  int device_count;        // STAND_IN_DEVICES, default 1; at most 16.
  int compute_capability;  // STAND_IN_COMPUTE_CAPABILITY, default 90.
  int multiprocessors;     // STAND_IN_MULTIPROCESSORS, default 2.
  // STAND_IN_DRIVER_VERSION, default 13000. An older driver hides newer entry
  // points and refuses newer PTX.
  int driver_version;
  // STAND_IN_POLLS_PER_STEP, default 1: only every Nth query of a stream or
  // of its events runs any work. A large N makes a slow device.
  int polls_per_step;
  uint64_t device_memory;  // STAND_IN_DEVICE_MEMORY, default 8 GiB a device.
  uint64_t pinned_memory;  // STAND_IN_PINNED_MEMORY, default no limit.
  // STAND_IN_REGISTERS, default 32: what each kernel takes for a thread, unless
  // it declares the size of its blocks.
  int registers;
};

// Calls that are to fail without doing their work. A code such as
// CUDA_ERROR_ILLEGAL_ADDRESS also poisons the current context.
struct StandInFault {
  // STAND_IN_FAIL_FUNCTION: a name without its "_v2"; null for any function.
  const char* function;
  // STAND_IN_FAIL_CALL: which call from now on, counted from 1; 0 for none.
  uint64_t call;
  // STAND_IN_FAIL_TIMES: how many calls in a row, default 1; 0 for all.
  uint64_t times;
  // STAND_IN_FAIL_CODE: a CUresult, default CUDA_ERROR_UNKNOWN.
  int code;
};

struct StandInUsage {
  // Since the counts were last reset. A strided copy is one transfer.
  uint64_t calls;
  uint64_t injected_faults;
  uint64_t uploads;
  uint64_t upload_bytes;
  uint64_t downloads;
  uint64_t download_bytes;
  uint64_t device_copies;
  uint64_t strided_transfers;   // Those of the above with more than one row.
  uint64_t pageable_transfers;  // Those of the above with an unpinned side.
  uint64_t launches;
  uint64_t peak_device_bytes;
  uint64_t peak_pinned_bytes;

  // At this moment, over all devices.
  uint64_t device_allocations;
  uint64_t device_bytes;
  uint64_t pinned_allocations;
  uint64_t pinned_bytes;
  uint64_t streams;
  uint64_t events;
  uint64_t modules;
  uint64_t contexts;
  uint64_t queued_operations;
};

struct StandInSettings stand_in_settings(void);
void stand_in_configure(struct StandInSettings settings);

// Replaces any earlier fault.
void stand_in_inject(struct StandInFault fault);

struct StandInUsage stand_in_usage(void);
// Calls of one function, named without its "_v2". Aborts on an unknown name.
uint64_t stand_in_calls(const char* function);
void stand_in_reset_counts(void);

// Returns to the state before cuInit, with the environment's settings. Queued
// work is dropped and every handle and allocation becomes invalid.
void stand_in_reset(void);

#ifdef __cplusplus
}
#endif

#endif  // TESTS_STAND_IN_CONTROL_H_
