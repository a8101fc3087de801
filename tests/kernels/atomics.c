// Compare-and-swap loops whose old values or tiny operands matter.

#include <float.h>

#include "tests/support/check.h"

enum { N = 600 };

// Each iteration must draw a different ticket.
#define TICKETS(T)                                                             \
  static void tickets_##T(void) {                                              \
    T next = 0, before[N], after[N];                                           \
    _Pragma(                                                                   \
        "acc parallel loop copy(next) copyout(before, after)") for (int i = 0; \
                                                                    i < N;     \
                                                                    ++i) {     \
      _Pragma("acc atomic capture") {                                          \
        before[i] = next;                                                      \
        next += 1;                                                             \
      }                                                                        \
      _Pragma("acc atomic capture") after[i] = next += 1;                      \
    }                                                                          \
    char drawn[2 * N] = {0};                                                   \
    for (int i = 0; i < N; ++i) {                                              \
      CHECK(before[i] >= 0 && before[i] < after[i] - 0.5 &&                    \
            after[i] <= 2 * N);                                                \
      CHECK(!drawn[(int)before[i]]++);                                         \
      CHECK(!drawn[(int)after[i] - 1]++);                                      \
    }                                                                          \
    CHECK(next == 2 * N);                                                      \
  }
TICKETS(int)
TICKETS(float)
TICKETS(double)

// The GPU's own atomic addition would flush all of these to zero.
static void subnormal_floats(void) {
  const float tiny = FLT_TRUE_MIN;
  float sum = tiny, added = tiny, cancelled = FLT_MIN + tiny, kept = tiny;
  float zero = 0;
#pragma acc parallel loop reduction(+ : sum, kept) copy(added, cancelled, zero)
  for (int i = 0; i < N; ++i) {
    sum += tiny;
    kept += zero;
#pragma acc atomic update
    added += tiny;
    if (i == 0) {
#pragma acc atomic update
      cancelled += -FLT_MIN;
    }
  }
  CHECK(sum == (N + 1) * tiny && added == sum);
  CHECK(cancelled == tiny && kept == tiny);
}

static void subnormal_doubles(void) {
  const double tiny = DBL_TRUE_MIN;
  double sum = tiny;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < N; ++i) sum += tiny;
  CHECK(sum == (N + 1) * tiny);
}

// These look like sums, and are not.
static void other_updates(void) {
  double down = N, flipped = 1, halved = 0x1p600;
#pragma acc parallel loop copy(down, flipped, halved)
  for (int i = 0; i < N; ++i) {
#pragma acc atomic update
    down -= i;
#pragma acc atomic update
    flipped = 5 - flipped;
#pragma acc atomic update
    halved /= 2;
  }
  CHECK(down == N - N * (N - 1) / 2.0 && flipped == 1 && halved == 1);
}

static void histogram(void) {
  enum { BINS = 40 };
  double bins[BINS] = {0};
#pragma acc parallel loop copy(bins)
  for (int i = 0; i < N; ++i) {
#pragma acc atomic update
    bins[i * 7 % BINS] += 0.5;
  }
  for (int bin = 0; bin < BINS; ++bin) CHECK(bins[bin] == 0.5 * N / BINS);
}

int main(void) {
  tickets_int();
  tickets_float();
  tickets_double();
  subnormal_floats();
  subnormal_doubles();
  other_updates();
  histogram();
}
