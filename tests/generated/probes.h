// How a generated case sets and shows memory without a directive. script.py
// has the model of each, and probes.f90 the same for Fortran.

#ifndef TESTS_GENERATED_PROBES_H_
#define TESTS_GENERATED_PROBES_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Adds a block to those that the others work on; or forgets them all.
void watch(intptr_t address, int bytes);
void unwatch(void);

// Fill the blocks, or what is present of them, with a pattern.
void paint_host(int colour);
void paint_device(int colour);

// Makes a part of the first block present.
void enter_bytes(int offset, int bytes);

// Each of these prints lines that the model must predict.
void show_host(void);
void show_device(void);
void show_number(int number);
void show_offset(intptr_t address);  // From the start of the first block.

#ifdef __cplusplus
}
#endif

#endif  // TESTS_GENERATED_PROBES_H_
