// 2.7.10: inside a region whose `no_create` data is only partly present, a
// kernel gets the host's address.

#include <stdint.h>

#include "tests/support/check.h"

static int a[16];

static int first_on_device(void) {
  int first;
#pragma acc serial present(a[0 : 8]) copyout(first)
  first = a[0];
  return first;
}

int main(void) {
  int* p = a;
  int count = 8;
  uintptr_t of_array = 0;
  uintptr_t of_pointer = 0;
  a[0] = 3;
#pragma acc enter data copyin(a[0 : 8])
#pragma acc data no_create(a[4 : count], p[4 : count])
  {
    count = 1;
#pragma acc serial copyout(of_array, of_pointer)
    {
      of_array = (uintptr_t)a;
      of_pointer = (uintptr_t)p;
    }
    CHECK(of_array == (uintptr_t)a && of_pointer == (uintptr_t)a);
    CHECK(first_on_device() == 3);
  }
#pragma acc data no_create(a[4 : count])
#pragma acc serial copyout(of_array)
  of_array = (uintptr_t)a;
  CHECK(of_array != (uintptr_t)a);
}
