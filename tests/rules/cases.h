/* What the cases of the data rules share. */

#ifndef TESTS_RULES_CASES_H_
#define TESTS_RULES_CASES_H_

#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void free_case_arrays(void);
#define AFTER_EACH_CASE free_case_arrays
#include "tests/support/cases.h"

enum { N = 16, BYTES = N * sizeof(int), MAX_ARRAYS = 16 };

#define PRESENT(variable) acc_is_present(&(variable), sizeof(variable))
#define OUT_OF_LINE static __attribute__((noipa))

/* A case that runs twice: `q` is acc_async_sync, and then a queue. */
#define ON_BOTH(function)                \
  static void function##_on(int q);      \
  CASE(function) {                       \
    function##_on(acc_async_sync);       \
    fputs("  and now queued\n", stderr); \
    function##_on(1);                    \
  }                                      \
  static void function##_on(int q)

/* Sets the elements to first, first + 1, and so on. */
static inline int* count_from(int first, int* array, int count) {
  for (int i = 0; i < count; ++i) array[i] = first + i;
  return array;
}

static inline int* new_array(int first) {
  return count_from(first, (int*)malloc(BYTES), N);  // NOLINT: also C
}

static int* case_arrays[MAX_ARRAYS];
static int case_array_count;

/* Like new_array, but freed when the case ends. */
static inline int* case_array(int first) {
  CHECK(case_array_count < MAX_ARRAYS);
  return case_arrays[case_array_count++] = new_array(first);
}

static inline void free_case_arrays(void) {
  while (case_array_count > 0) free(case_arrays[--case_array_count]);
}

static inline int counts_from(int first, const int* array, int count) {
  for (int i = 0; i < count; ++i) {
    if (array[i] != first + i) return 0;
  }
  return 1;
}

static inline void read_device(void* to, void* host, size_t bytes) {
  void* const device = acc_deviceptr(host);
  CHECK(device != NULL);
  acc_memcpy_from_device(to, device, bytes);
}

static inline int on_device(int* host) {
  int value;
  read_device(&value, host, sizeof value);
  return value;
}

static inline void* pointer_on_device(void* host) {
  void* value;
  read_device(&value, host, sizeof value);
  return value;
}

/* Overwrites the frames of the functions that have returned. */
__attribute__((noipa, unused)) static void scribble_on_stack(void) {
  volatile char bytes[1 << 15];
  for (size_t i = 0; i < sizeof bytes; ++i) bytes[i] = 0x5a;
}

#endif  // TESTS_RULES_CASES_H_
