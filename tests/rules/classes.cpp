// Member functions, references, lambdas and std::vector.

#include <utility>
#include <vector>

#include "tests/rules/cases.h"

namespace {

class Array {
 public:
  explicit Array(int first) : data_(new_array(first)) {}
  ~Array() { free(data_); }

  void EnterWithThis() {
#pragma acc enter data copyin(this[0 : 1])
#pragma acc enter data copyin(data_[0 : count_])
  }
  void ExitWithThis() {
#pragma acc exit data copyout(data_[0 : count_])
#pragma acc exit data delete (this[0 : 1])
  }
  void Enter() {
#pragma acc enter data copyin(data_[0 : count_])
  }
  void Exit() {
#pragma acc exit data copyout(data_[0 : count_])
  }
  void Fetch() {
#pragma acc update self(data_[0 : count_])
  }

  void AddCopying() {
#pragma acc parallel loop copy(data_[0 : count_])
    for (int i = 0; i < count_; ++i) data_[i] += step_;
  }
  void AddPresent() {
#pragma acc parallel loop present(data_[0 : count_])
    for (int i = 0; i < count_; ++i) data_[i] += step_;
  }
  void AddWithoutClause() {
#pragma acc parallel loop
    for (int i = 0; i < count_; ++i) data_[i] += step_;
  }

  bool CountsFrom(int first) const { return counts_from(first, data_, N); }
  bool IsGone() { return !PRESENT(data_) && !PRESENT(*data_); }

 private:
  int count_ = N;
  int* data_;
  int step_ = 2;
};

CASE(member_function_with_this_absent) {
  Array array(0);
  array.AddCopying();
  CHECK(array.CountsFrom(2));
  array.Enter();
  array.AddPresent();
  CHECK(array.CountsFrom(2));
  array.Fetch();
  CHECK(array.CountsFrom(4));
  array.AddPresent();
  array.Exit();
  CHECK(array.CountsFrom(6) && array.IsGone());
}

CASE(member_function_with_this_present) {
  Array array(0);
  array.EnterWithThis();
  array.AddCopying();
  array.AddPresent();
  array.AddWithoutClause();
  CHECK(array.CountsFrom(0));
  array.ExitWithThis();
  CHECK(array.CountsFrom(6) && array.IsGone());
}

OUT_OF_LINE void AddThrough(int*& pointer, int (&array)[N], const int& by) {
#pragma acc parallel loop copy(pointer[0 : N], array)
  for (int i = 0; i < N; ++i) {
    pointer[i] += by;
    array[i] += by;
  }
}

CASE(references) {
  int* p = new_array(0);
  int a[N];
  count_from(10, a, N);
  AddThrough(p, a, 1);
#pragma acc data copy(p[0 : N], a)
  AddThrough(p, a, 2);
  CHECK(counts_from(3, p, N) && counts_from(13, a, N));
  free(p);
}

OUT_OF_LINE void Enter(int*& pointer, int (&array)[N]){
#pragma acc enter data copyin(pointer[0 : N], array)
}

OUT_OF_LINE void AddWithoutClause(int*& pointer, int (&array)[N]) {
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) array[i] = pointer[i] += 1;
}

OUT_OF_LINE void Exit(int*& pointer, int (&array)[N]){
#pragma acc update self(pointer[0 : 1], array)
#pragma acc exit data copyout(pointer[0 : N], array)
}

CASE(references_across_functions) {
  int* p = new_array(0);
  int a[N] = {};
  Enter(p, a);
  scribble_on_stack();
  AddWithoutClause(p, a);
  CHECK(counts_from(0, p, N));
  Exit(p, a);
  CHECK(counts_from(1, p, N) && counts_from(1, a, N));
  CHECK(!PRESENT(p) && !PRESENT(a) && !PRESENT(*p));
  free(p);
}

struct Span {
  int count;
  int* data;
};

OUT_OF_LINE void AddInRegion(Span& span) {
#pragma acc enter data copyin(span.data[0 : N])
#pragma acc parallel loop
  for (int i = 0; i < span.count; ++i) span.data[i] += 1;
#pragma acc exit data copyout(span.data[0 : N])
}

CASE(member_of_a_reference) {
  Span span = {N, new_array(0)};
  AddInRegion(span);
  CHECK(counts_from(1, span.data, N) && !PRESENT(span.data));
  free(span.data);
}

CASE(vectors_swap_their_data) {
  std::vector<int> now(N), next(N), empty;
  count_from(0, now.data(), N);
  for (auto* v : {&now, &next, &empty}) {
    acc_copyin(v->data(), v->size() * sizeof(int));
  }
  for (int step = 0; step < 3; ++step) {
    const int *begin = now.data(), *end = begin + now.size();
    int* out = next.data();
#pragma acc parallel loop async(1)
    for (long i = 0; i < end - begin; ++i) out[i] = begin[i] + 1;
    std::swap(now, next);
  }
  for (auto* v : {&now, &next, &empty}) {
    acc_copyout_async(v->data(), v->size() * sizeof(int), 1);
  }
  acc_wait(1);
  CHECK(counts_from(3, now.data(), N));
}

template <typename Body>
void ForEach(Body body) {
#pragma acc parallel loop copyin(body)
  for (int i = 0; i < N; ++i) body(i);
}

CASE(lambda_captures_a_device_pointer) {
  std::vector<int> values(N);
  auto* const device = static_cast<int*>(acc_create(values.data(), BYTES));
  const int first = 5;
  ForEach([=](int i) { device[i] = first + i; });
  acc_copyout(values.data(), BYTES);
  CHECK(counts_from(5, values.data(), N));
}

}  // namespace
