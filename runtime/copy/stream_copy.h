// Turns a layout and a method into calls on a stream.

#ifndef RUNTIME_COPY_STREAM_COPY_H_
#define RUNTIME_COPY_STREAM_COPY_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "runtime/base/address.h"
#include "runtime/device/stream.h"
#include "runtime/shape/layout.h"
#include "runtime/shape/plan.h"

namespace libacc {

// The addresses that a layout's offsets start from. The direction says which
// memory each lies in.
struct Ends {
  Direction direction = Direction::kToDevice;
  uintptr_t to = 0;
  uintptr_t from = 0;

  static Ends Of(DeviceAddress to, HostAddress from) {
    return {Direction::kToDevice, to.value(), from.value()};
  }
  static Ends Of(HostAddress to, DeviceAddress from) {
    return {Direction::kToHost, to.value(), from.value()};
  }
  static Ends Of(DeviceAddress to, DeviceAddress from) {
    return {Direction::kWithinDevice, to.value(), from.value()};
  }
};

// The layout is nested. For kKernel both ends are device addresses. kWide is
// not a method of the stream: its caller copies the span as one row.
absl::Status CopyOnStream(Stream& stream, Method method, Ends ends,
                          const Layout& layout, CopyLimits limits);

}  // namespace libacc

#endif  // RUNTIME_COPY_STREAM_COPY_H_
