#ifndef RUNTIME_API_NUMBERED_DEVICE_H_
#define RUNTIME_API_NUMBERED_DEVICE_H_

#include "runtime/process/thread_state.h"

namespace libacc {

// The device that a `dev_num` argument names: one of the current type.
inline DeviceRuntime& NumberedDevice(int number) {
  ThreadState& thread = ThreadState::Get();
  return thread.Open({thread.device_id().type, number});
}

}  // namespace libacc

#endif  // RUNTIME_API_NUMBERED_DEVICE_H_
