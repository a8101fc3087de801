// Kernels and a `declare` global in every place that runs before or after main.
// GCC registers the device code after all these constructors, and withdraws it
// before the last of these destructors.

#include <openacc.h>

#include "tests/life/counter.h"
#include "tests/support/check.h"

namespace {

// With an argument, the last destructor makes the first call.
bool starts_late = false;
int expected = 100;

void Step(const char* place) {
  if (starts_late) return;
  CHECK(count() == ++expected);
  CHECK(counter == 100);
  printf("%s, ", place);
}

__attribute__((constructor(101))) void First(int argc) {
  starts_late = argc > 1;
  if (starts_late) return;
  CHECK(acc_is_present(&counter, sizeof counter));
  counter = expected = 200;
  // GCC 12 drops a whole `declare` global from an update directive.
  acc_update_device(&counter, sizeof counter);
  counter = 100;
  Step("first");
  atexit([] { Step("atexit"); });
}

struct Object {
  Object() { Step("constructor"); }
  ~Object() { Step("destructor"); }
} object;

__attribute__((destructor(101))) void Last() {
  starts_late = false;
  Step("last");
  acc_update_self(&counter, sizeof counter);
  CHECK(counter == expected);
  puts("done");
}

}  // namespace

int main() { Step("main"); }
