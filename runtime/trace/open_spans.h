#ifndef RUNTIME_TRACE_OPEN_SPANS_H_
#define RUNTIME_TRACE_OPEN_SPANS_H_

#include <array>
#include <cstddef>

namespace libacc {

// What an observer keeps, on one thread, from the begin of an event to its end.
// It has no destructor, so as a thread_local it still works while the thread or
// the process ends.
template <typename T>
class OpenSpans {
 public:
  void Push(const T& value) {
    if (depth_ < values_.size()) values_[depth_] = value;
    ++depth_;
  }

  // The value of the span that ends, valid until the next Push. Null if its
  // begin was not seen or lay too deep.
  T* Pop() {
    T* const value = Top();
    if (depth_ > 0) --depth_;
    return value;
  }

  T* Top() {
    return depth_ > 0 && depth_ <= values_.size() ? &values_[depth_ - 1]
                                                  : nullptr;
  }
  bool empty() const { return depth_ == 0; }

 private:
  // The runtime nests three deep, and again if a profiler calls it.
  std::array<T, 6> values_ = {};
  size_t depth_ = 0;
};

}  // namespace libacc

#endif  // RUNTIME_TRACE_OPEN_SPANS_H_
