/* Counts a thread's instructions exactly, by having the processor trap after
 * each. */

#include <signal.h>
#include <x86intrin.h>

enum { kTrapFlag = 0x100 };

static volatile long steps;

static void count_one(int signal_number) { steps += signal_number == SIGTRAP; }

void start_counting_steps(void) {
  signal(SIGTRAP, count_one);
  steps = 0;
  __writeeflags(__readeflags() | kTrapFlag);
}

long stop_counting_steps(void) {
  __writeeflags(__readeflags() & ~(unsigned long long)kTrapFlag);
  return steps;
}
