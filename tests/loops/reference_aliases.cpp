// A reference may be an element of the array that a loop works on.

#include "tests/support/check.h"

namespace {

constexpr int kCount = 1000;

[[gnu::noinline]] void Accumulate(int* values, int& sum) {
#pragma acc kernels present(values[0:kCount])
  for (int i = 0; i < kCount; ++i) sum += values[i];
}

[[gnu::noinline]] void Subtract(int* values, const int& amount) {
#pragma acc kernels present(values[0:kCount])
  for (int i = 0; i < kCount; ++i) values[i] -= amount;
}

}  // namespace

int main() {
  static int values[kCount];
  for (int& value : values) value = 1;
#pragma acc data copy(values)
  {
    Accumulate(values, values[20]);
    Subtract(values, values[500]);
  }
  CHECK(values[20] == 2 * 21 + (kCount - 21) - 1);
  CHECK(values[499] == 0 && values[501] == 1);
}
