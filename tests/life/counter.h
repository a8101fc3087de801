// A `declare` global and the kernel that uses it.

#ifndef TESTS_LIFE_COUNTER_H_
#define TESTS_LIFE_COUNTER_H_

static int counter = 100;
#pragma acc declare copyin(counter)

// Changes the device's copy alone, and returns its new value.
static inline int count(void) {
  int result = 0;
#pragma acc serial present(counter) copyout(result)
  result = ++counter;
  return result;
}

#endif  // TESTS_LIFE_COUNTER_H_
