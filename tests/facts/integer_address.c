// A uintptr_t that holds a host address reaches the kernel unchanged.
#include <stdint.h>
#include <stdio.h>
int main(void) {
  double a[100] = {0};
  uintptr_t key = (uintptr_t)a, seen = 0;
#pragma acc data copy(a)
#pragma acc serial copyout(seen)
  seen = key;
  printf("expected %#lx, got %#lx\n", key, seen);
  return seen != key;
}
