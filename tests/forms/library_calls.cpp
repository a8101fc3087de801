// Kernels call what GCC's libraries for the GPU lack.

#include <array>
#include <cassert>
#include <cstdio>

#include "tests/support/check.h"

namespace {

class Buffer {
 public:
  explicit Buffer(int size) : values_(new int[size]) {}
  Buffer(const Buffer&) = delete;
  ~Buffer() { delete[] values_; }
  int& operator[](int i) { return values_[i]; }

 private:
  int* values_;
};

}  // namespace

int main(int argc, char** /*argv*/) {
  constexpr int kN = 40;
  const std::array<int, 4> table = {1, 2, 3, 4};
  int results[kN];
#pragma acc parallel loop copyout(results)
  for (int i = 0; i < kN; ++i) {
    assert(argc == 1);
    Buffer buffer(i + argc);
    buffer[i] = table.at(i % (3 + argc));
    const int* const one = new int(argc);
    results[i] = buffer[i] + *one;
    delete one;
    // So many might not fit, and g++ adds a call that throws.
    const double* const many = new double[(results[i] * 3LL) / 2]();
    results[i] += static_cast<int>(many[0]);
    delete[] many;
  }
  for (int i = 0; i < kN; ++i) CHECK(results[i] == i % 4 + 2);
}
