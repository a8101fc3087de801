// For the routines that name a device, which need not be the thread's own.

#ifndef RUNTIME_API_NUMBERED_DEVICE_H_
#define RUNTIME_API_NUMBERED_DEVICE_H_

#include "runtime/process/thread_state.h"

namespace libacc {

// Opens a device for the length of a call, and then returns to the thread's.
class NumberedDevice {
 public:
  explicit NumberedDevice(DeviceId id) : device_(ThreadState::Get().Open(id)) {}
  // A `dev_num` argument names a device of the current type.
  explicit NumberedDevice(int number)
      : NumberedDevice(DeviceId{ThreadState::Get().device_id().type, number}) {}
  ~NumberedDevice() { ThreadState::ReturnToOwnDevice(); }
  NumberedDevice(const NumberedDevice&) = delete;
  NumberedDevice& operator=(const NumberedDevice&) = delete;

  DeviceRuntime& operator*() const { return device_; }
  DeviceRuntime* operator->() const { return &device_; }

 private:
  DeviceRuntime& device_;
};

}  // namespace libacc

#endif  // RUNTIME_API_NUMBERED_DEVICE_H_
