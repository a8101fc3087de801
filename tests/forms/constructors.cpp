// Objects that a kernel makes, and views that lead its lanes to an array.

#include <complex>

#include "tests/support/check.h"

class Span {
 public:
#pragma acc routine seq
  explicit Span(double* first);
  double& operator[](int i) const { return first_[i]; }

 private:
  double* first_;
};

Span::Span(double* first) : first_(first) {}

int main() {
  double sums[6];  // NOLINT: plain arrays are the usual data.
#pragma acc parallel loop gang worker num_workers(2) copyout(sums)
  for (int j = 0; j < 6; ++j) {
    const auto number = std::complex<double>(j, 1);
    double row[40] = {};  // NOLINT
    const Span view(row);
    double found = 0;
    double& alias = found;
#pragma acc loop vector
    for (int i = 0; i < 40; ++i) {
      view[i] = number.real();
      if (i == 7) alias = 1000;
    }
    sums[j] = found;
    for (const double cell : row) sums[j] += cell;
  }
  CHECK(sums[0] == 1000 && sums[5] == 1200);
}
