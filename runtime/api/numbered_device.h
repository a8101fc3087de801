// For the routines that name a device, which need not be the thread's own.

#ifndef RUNTIME_API_NUMBERED_DEVICE_H_
#define RUNTIME_API_NUMBERED_DEVICE_H_

#include "runtime/process/error.h"
#include "runtime/process/thread_state.h"

namespace libacc {

// Work on a GPU makes its context the current one. After work on another, the
// program's own CUDA calls must go to the thread's device again.
inline void ReturnToOwnDevice() {
  if (DeviceRuntime* const own = ThreadState::Get().bound_device()) {
    OrFail(own->device().MakeCurrent());
  }
}

// Opens a device for the length of a call, and then returns to the thread's.
class NumberedDevice {
 public:
  explicit NumberedDevice(DeviceId id) : device_(ThreadState::Get().Open(id)) {}
  // A `dev_num` argument names a device of the current type.
  explicit NumberedDevice(int number)
      : NumberedDevice(DeviceId{ThreadState::Get().device_id().type, number}) {}
  ~NumberedDevice() { ReturnToOwnDevice(); }
  NumberedDevice(const NumberedDevice&) = delete;
  NumberedDevice& operator=(const NumberedDevice&) = delete;

  DeviceRuntime& operator*() const { return device_; }
  DeviceRuntime* operator->() const { return &device_; }

 private:
  DeviceRuntime& device_;
};

}  // namespace libacc

#endif  // RUNTIME_API_NUMBERED_DEVICE_H_
