// Runs each nest that generate.py wrote, and compares all its arrays and
// scalars with those of its twin, which has no directives. With an argument N,
// every Nth nest also runs at a size at which a thread takes several rows.

#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/loops/generated/nests.h"

enum { kScalars = 7 };

static int Next(unsigned* state, int limit) {
  *state = *state * 1664525 + 1013904223;
  return (int)(*state >> 12) % limit;
}

static int Agrees(const struct Nest* nest, int n, int m, int overlaps) {
  unsigned state = nest->seed * 7919 + overlaps;
  const int w = 2 * n + 8;
  const int size = w * w;
  const size_t bytes = sizeof(int) * (3 * size + w);
  int* const got = malloc(bytes);
  int* const want = malloc(bytes);
  for (int i = 0; i < 3 * size; ++i) got[i] = Next(&state, 256);
  for (int i = 0; i < w; ++i) got[3 * size + i] = 1 + Next(&state, n);
  memcpy(want, got, bytes);

  const int shifts[] = {0, 0, 1, 2, w, w + 1, n};
  int at[] = {0, size, 2 * size};
  if (overlaps) {
    const int moved = Next(&state, 3);
    at[moved] = 0;
    at[(moved + 1) % 3] = 2 * size;
    at[(moved + 2) % 3] = 2 * size - shifts[Next(&state, 7)];
  }
  const int d = Next(&state, 3);
  int got_out[kScalars] = {0};
  int want_out[kScalars] = {0};
  nest->in_order(want + at[0], want + at[1], want + at[2], want + 3 * size, n,
                 m, d, w, want_out);
  acc_copyin(got, bytes);
  nest->parallel(got + at[0], got + at[1], got + at[2], got + 3 * size, n, m, d,
                 w, got_out);
  acc_copyout(got, bytes);

  const int arrays_agree = memcmp(got, want, bytes) == 0;
  const int scalars_agree = memcmp(got_out, want_out, sizeof got_out) == 0;
  if (!arrays_agree || !scalars_agree) {
    printf("nest_%d: its %s differ, with n = %d, d = %d, arrays at %d %d %d\n",
           nest->seed, arrays_agree ? "scalars" : "arrays", n, d, at[0], at[1],
           at[2]);
  }
  free(got);
  free(want);
  return arrays_agree && scalars_agree;
}

int main(int argc, char** argv) {
  const int large_every = argc > 1 ? atoi(argv[1]) : 0;
  int wrong = 0;
  for (const struct Nest* nest = kNests; nest < kNests + kNestCount; ++nest) {
    int agrees = Agrees(nest, 45, 37, 0);
    if (nest->may_alias) agrees &= Agrees(nest, 35, 19, 1);
    if (large_every > 0 && nest->seed % large_every == 0) {
      agrees &= Agrees(nest, 403, 331, 0);
    }
    wrong += !agrees;
  }
  printf("%d nests, %d wrong\n", kNestCount, wrong);
  return wrong != 0;
}
