// The probes, and a main that runs each case that its arguments name in a
// process of its own.

#define _GNU_SOURCE

#include "probes.h"

#include <dlfcn.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { kMostBlocks = 256, kSecondsForACase = 60 };

static struct {
  unsigned char* start;
  int bytes;
} blocks[kMostBlocks];
static int block_count;

// Every byte differs between colours, and no number made of them is NaN.
static unsigned char pattern(int colour, int block, int offset) {
  return 1 + (17 * colour + 29 * block + 5 * offset + offset / 126) % 126;
}

void watch(intptr_t address, int bytes) {
  if (block_count == kMostBlocks) abort();
  blocks[block_count].start = (unsigned char*)address;
  blocks[block_count++].bytes = bytes;
}

void unwatch(void) { block_count = 0; }

void paint_host(int colour) {
  for (int b = 0; b < block_count; ++b) {
    for (int i = 0; i < blocks[b].bytes; ++i)
      blocks[b].start[i] = pattern(colour, b, i);
  }
}

void paint_device(int colour) {
  for (int b = 0; b < block_count; ++b) {
    for (int i = 0; i < blocks[b].bytes; ++i) {
      unsigned char byte = pattern(colour, b, i);
      void* device = acc_deviceptr(blocks[b].start + i);
      if (device != NULL) acc_memcpy_to_device(device, &byte, 1);
    }
  }
}

void enter_bytes(int offset, int bytes) {
  acc_copyin(blocks[0].start + offset, bytes);
}

void show_host(void) {
  for (int b = 0; b < block_count; ++b) {
    printf("host %d:", b);
    for (int i = 0; i < blocks[b].bytes; ++i)
      printf(" %02x", blocks[b].start[i]);
    puts("");
  }
}

void show_device(void) {
  for (int b = 0; b < block_count; ++b) {
    printf("device %d:", b);
    for (int i = 0; i < blocks[b].bytes; ++i) {
      unsigned char byte = 0;
      void* device = acc_deviceptr(blocks[b].start + i);
      if (device != NULL) acc_memcpy_from_device(&byte, device, 1);
      printf(device != NULL ? " %02x" : " --", byte);
    }
    puts("");
  }
}

void show_number(int number) { printf("number: %d\n", number); }

void show_offset(intptr_t address) {
  printf("offset: %td\n", (unsigned char*)address - blocks[0].start);
}

int main(int argc, char** argv) {
  setvbuf(stdout, NULL, _IOLBF, 1 << 16);
  for (int i = 1; i < argc; ++i) {
    printf("=== %s\n", argv[i]);
    if (fork() == 0) {
      alarm(kSecondsForACase);
      ((void (*)(void))dlsym(RTLD_DEFAULT, argv[i]))();
      exit(0);
    }
    int status = 0;
    if (wait(&status) < 0) return 1;
    printf("status: %d\n", status);
  }
}
