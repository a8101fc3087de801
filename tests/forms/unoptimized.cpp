// At -O0 nothing is inlined, so small and empty structs really are returned.

#include <algorithm>
#include <array>
#include <complex>
#include <utility>

#include "tests/support/check.h"

namespace {

struct Plane {
  Plane operator+(const Plane& other) const {
    return {x + other.x, y + other.y};
  }

  double x, y;
};

std::pair<double, int> Halve(int i) { return {i / 2.0, i % 2}; }

}  // namespace

int Triangle(int n) { return n == 0 ? 0 : n + Triangle(n - 1); }

int main() {
  constexpr int kN = 40;
  Plane planes[kN];
  std::complex<double> numbers[kN];
  std::array<double, kN> largest;
#pragma acc parallel loop copyout(planes, numbers, largest)
  for (int i = 0; i < kN; ++i) {
    const auto [half, rest] = Halve(i);
    planes[i] = Plane{half, 1.0 * rest} + Plane{0.25, 2};
    numbers[i] = std::complex<double>(half, 1) + std::complex<double>(1, i);
    largest[i] = std::max({1.0 * i, 1.0 * Triangle(6), 3.0});
  }
  for (int i = 0; i < kN; ++i) {
    CHECK(planes[i].x == i / 2.0 + 0.25 && planes[i].y == i % 2 + 2);
    CHECK(numbers[i] == std::complex<double>(i / 2.0 + 1, i + 1));
    CHECK(largest[i] == (i > 21 ? i : 21));
  }
}
