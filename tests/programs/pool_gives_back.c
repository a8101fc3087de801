/* Phases create and delete 40%, 50%, then 70% of free device memory. Needs the
   device to itself. Right: memory cached from earlier phases never causes an
   out-of-memory error. */
#include <sys/mman.h>

#include "check.h"
int main(void) {
  acc_device_t t = acc_get_device_type();
  acc_init(t);
  size_t free_bytes =
      acc_get_property(acc_get_device_num(t), t, acc_property_free_memory);
  CHECK(free_bytes > 0);
  char* p = mmap(0, free_bytes, PROT_NONE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK(p != MAP_FAILED);
  const int percent[] = {40, 50, 70};
  for (int k = 0; k < 3; k++) {
    size_t n = free_bytes / 100 * percent[k];
    CHECK(acc_create(p, n));
    acc_delete(p, n);
  }
}
