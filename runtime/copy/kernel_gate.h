#ifndef RUNTIME_COPY_KERNEL_GATE_H_
#define RUNTIME_COPY_KERNEL_GATE_H_

#include <atomic>

namespace libacc {

// The first copy kernel costs the driver's compiling of it, which a program
// with few copies would never win back. So copies do without kernels until the
// time that those would have saved adds up to a threshold. Thread-safe.
class KernelGate {
 public:
  explicit KernelGate(double threshold_nanoseconds)
      : missing_(threshold_nanoseconds) {}

  bool is_open() const { return missing_ <= 0; }

  // Whether to use a kernel for a copy on which it saves that much.
  bool Admits(double saved_nanoseconds) {
    return is_open() || (missing_ -= saved_nanoseconds) <= 0;
  }

 private:
  std::atomic<double> missing_;
};

}  // namespace libacc

#endif  // RUNTIME_COPY_KERNEL_GATE_H_
