// What the source pass rewrites for GCC's parser keeps its meaning.

#include "tests/support/check.h"

namespace {

constexpr int kSize = 8;

int Twice(int x) { return 2 * x; }
double Twice(double x) { return 2 * x; }
#pragma acc routine(Twice) seq nohost

#pragma acc routine vector bind("DeviceSum")
int Sum(const int* /*row*/) { return -1; }

int DeviceSum(const int* row) {
  int sum = 0;
#pragma acc loop vector reduction(+ : sum)
  for (int i = 0; i < kSize; ++i) sum += row[i];
  return sum;
}

template <typename T>
void Routines() {
  T row[kSize];
#pragma acc declare create(row)
#pragma acc routine seq
  const auto square = [](T x) { return x * x; };
#pragma acc parallel loop vector(64)
  for (int i = 0; i < kSize; ++i)
    row[i] = Twice(square(i)) + static_cast<int>(Twice(0.5));
  T sums[2];
#pragma acc parallel loop gang copyout(sums)
  for (int i = 0; i < 2; ++i) sums[i] = Sum(row);
#pragma acc update self(row[1 : 1])
  CHECK(sums[1] == 288 && row[1] == 3 && Sum(row) == -1);
}

void LoopShapes(int tile) {
  int a[kSize][kSize];
  int count = 0;
  int j = 0;
#pragma acc parallel loop collapse(force : 2) copyout(a)
  for (int i = 0; i < kSize; ++i) {
    const int start = i * kSize;
    for (j = 0; j < kSize; ++j) a[i][j] = start + j;
  }
#pragma acc parallel num_gangs(2, 2) copy(a, count)
#pragma acc loop gang(dim : 2)
  for (int i = 0; i < kSize; ++i) {
#pragma acc cache(readonly : a[i][0 : kSize])
#pragma acc loop gang(dim : 1) device_type(radeon) worker
    for (int k = 0; k < kSize; ++k) {
      a[i][k] += 1;
#pragma acc atomic update if (tile > 0)
      ++count;
    }
  }
#pragma acc parallel loop tile(tile, 2) copy(a)
  for (int i = 0; i < kSize; ++i) {
    for (int k = 0; k < kSize; ++k) a[i][k] *= 2;
  }
  CHECK(count == 64 && a[0][0] == 2 && a[7][7] == 128);
}

}  // namespace

int main() {
  Routines<int>();
  LoopShapes(4);
}
