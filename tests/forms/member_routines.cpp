// `routine` inside a class, and a class that keeps itself on the device.

#include <openacc.h>

#include "tests/support/check.h"

namespace {

constexpr int kN = 64;

template <typename T>
class List {
 public:
  List()
      : values_(new T[kN]()){
#pragma acc enter data copyin(this)
#pragma acc enter data copyin(values_ [0:kN])
        } List(const List&) = delete;
  ~List() {
#pragma acc exit data delete (values_ [0:kN], this)
    delete[] values_;
  }

#pragma acc routine seq
  T& operator[](int i) { return values_[i]; }

#pragma acc routine seq
  template <typename U = List<T>>
  [[nodiscard]] T Scaled(int i) const {
    return factor_ * values_[i];
  }

#pragma acc routine vector
  T Sum() const;

  void Fetch() {
#pragma acc update self(values_ [0:kN])
  }
  void SetFactor(T factor) {
    factor_ = factor;
#pragma acc update device(this)
  }

 private:
  T* values_;
  T factor_ = 1;
};

template <typename T>
T List<T>::Sum() const {
  T sum = 0;
#pragma acc loop vector reduction(+ : sum)
  for (int i = 0; i < kN; ++i) sum += values_[i];
  return sum;
}

struct Point {
#pragma acc routine seq
  explicit Point(int x) : x(x) {}
  static int Twice(int value) { return 2 * value; }
#pragma acc routine(Twice) seq
  int x;
};

}  // namespace

int main() {
  List<int> list;
  CHECK(acc_is_present(&list, sizeof list));
  list.SetFactor(3);
#pragma acc parallel loop present(list)
  for (int i = 0; i < kN; ++i) list[i] = Point::Twice(Point(i).x);
  int sums[2];
#pragma acc parallel loop gang present(list) copyout(sums)
  for (int i = 0; i < 2; ++i) sums[i] = list.Sum() + list.Scaled(i);
  list.Fetch();
  CHECK(list[kN - 1] == 2 * (kN - 1));
  CHECK(sums[0] == kN * (kN - 1) && sums[1] == sums[0] + 6);
}
