#ifndef RUNTIME_PROCESS_DEVICE_HOLD_H_
#define RUNTIME_PROCESS_DEVICE_HOLD_H_

#include <atomic>
#include <memory>

#include "runtime/process/device_runtime.h"

namespace libacc {

// Keeps a device's layers alive for the thread that made it, so that the
// thread's calls need no lock and are safe if they race with a shutdown.
//
// A call first sees that its device is not closed. So once it is closed, a
// thread that is between two calls will never touch the layers again, and the
// shutdown takes them from it. A thread that is in a call lets go by itself, at
// the start of its next one.
class DeviceHold {
 public:
  // `device` comes from DeviceRuntime::Create.
  explicit DeviceHold(std::shared_ptr<DeviceRuntime> device);
  ~DeviceHold();
  DeviceHold(const DeviceHold&) = delete;
  DeviceHold& operator=(const DeviceHold&) = delete;

  // Outlasts its layers.
  DeviceRuntime& device() const { return *device_; }
  // A pointer that keeps the layers, for work that outlasts the call.
  std::shared_ptr<DeviceRuntime> Share() const;
  // Lets go of the layers. The device is closed.
  void Release();

  // Releases the holds of all other threads on a closed device, except for a
  // thread that stays in one call for long. The caller keeps the layers.
  static void ReleaseOthers(const DeviceRuntime& device);

 private:
  // Returns whether none is left.
  static bool ReleaseIdle(const DeviceRuntime& device);
  static bool AnyOther(const DeviceRuntime& device);
  bool IsOtherOn(const DeviceRuntime& device) const;

  const std::shared_ptr<DeviceRuntime> device_;
  const std::atomic<bool>& in_call_;
  std::shared_ptr<DeviceRuntime> layers_;  // Guarded by the list of all holds.
};

}  // namespace libacc

#endif  // RUNTIME_PROCESS_DEVICE_HOLD_H_
