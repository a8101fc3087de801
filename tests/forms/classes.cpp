// What C++ adds to a kernel: `this`, lambdas, overloads, templates, references.

#include <algorithm>
#include <array>
#include <vector>

#include "tests/support/check.h"

namespace {

constexpr int kN = 100;
constexpr int kWeights[] = {1, 2, 3};

__attribute__((noinline)) int Twice(int x) { return 2 * x; }
__attribute__((noinline)) double Twice(double x) { return x + x + 0.5; }
__attribute__((noinline)) int Weight(int i) { return kWeights[i % 3]; }

struct Pair {
  Pair(int a, int b) : sum(a + b) {}
  int operator()() const { return sum; }
  int sum;
};

template <typename T>
class Field {
 public:
  explicit Field(T first) : values_(kN, first), data_(values_.data()) {}

  // The object is absent, and the kernel reads and writes other members too.
  void Scale() {
#pragma acc parallel loop copy(data_ [0:kN])
    for (int i = 0; i < kN; ++i) {
      data_[i] = Twice(data_[i]) * factor_;
      if (i == 0) is_scaled_ = true;
    }
  }

  T Sum() const {
    T sum = 0;
#pragma acc parallel loop copyin(data_ [0:kN]) reduction(+ : sum)
    for (int i = 0; i < kN; ++i) sum += data_[i];
    return sum;
  }

  bool is_scaled() const { return is_scaled_; }

 private:
  std::vector<T> values_;
  T* data_;
  T factor_ = 3;
  bool is_scaled_ = false;
};

template <typename Body>
void ForEach(int count, const Body& body) {
#pragma acc parallel loop
  for (int i = 0; i < count; ++i) body(i);
}

void Members() {
  Field<int> whole(1);
  Field<double> real(1);
  whole.Scale();
  real.Scale();
  CHECK(whole.is_scaled() && whole.Sum() == 600 && real.Sum() == 750);
}

void Lambdas() {
  std::vector<int> values(kN);
  int* data = values.data();
  int shift = 5;
  std::array<int, kN> copies = {};
#pragma acc data copy(data [0:kN])
  {
    ForEach(kN, [=](int i) { data[i] = Weight(i) + shift; });
    ForEach(kN, [&](int i) { copies[i] = data[i] + Pair(shift, i)(); });
  }
  CHECK(values[4] == 7 && copies[4] == 16);
}

void ConstructInsideALambda() {
  int out[kN];
  int base = 10;
  long total = 0;
  [&] {
#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < kN; ++i) total += out[i] = base + i;
  }();
  CHECK(out[7] == 17 && total == 5950);
}

void Fill(int (&row)[kN], const int& value, int*& end) {
#pragma acc parallel loop
  for (int i = 0; i < kN; ++i) row[i] = value + static_cast<int>(end - row);
}

void References() {
  int row[kN];
  int* end = row + kN;
  Fill(row, 1, end);
  CHECK(row[kN - 1] == kN + 1 && end == row + kN);
}

#pragma acc routine vector
void FindLargest(int first, int& largest) {
#pragma acc loop vector reduction(max : largest)
  for (int i = 0; i < kN; ++i) largest = std::max(largest, first - i);
}

void Raise(int* flag) {
  int* const alias = flag;
  *alias = 1;
}

void LanesWriteThroughCalls() {
  int results[4];
#pragma acc parallel loop gang copyout(results)
  for (int gang = 0; gang < 4; ++gang) {
    int largest = 0;
    FindLargest(kN * gang, largest);
    int found = 0;
#pragma acc loop vector
    for (int i = 0; i < kN; ++i) {
      if (i == 5) Raise(&found);
    }
    results[gang] = largest + found;
  }
  CHECK(results[0] == 1 && results[3] == 3 * kN + 1);
}

}  // namespace

int main() {
  LanesWriteThroughCalls();
  Members();
  Lambdas();
  ConstructInsideALambda();
  References();
  return 0;
}
