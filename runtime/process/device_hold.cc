#include "runtime/process/device_hold.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/base/call_site.h"
#include "runtime/base/thread_fence.h"

namespace libacc {
namespace {

// Far longer than a processor holds a store back.
constexpr std::chrono::milliseconds kPause{1};
// A thread may be waiting for the shutdown itself, in a callback.
constexpr int kMostPauses = 100;

// No other lock is taken under it.
constinit std::mutex holds_mutex;

std::vector<DeviceHold*>& AllHolds() {
  static auto* const holds = [] {
    const auto unlock = [] { holds_mutex.unlock(); };
    pthread_atfork([] { holds_mutex.lock(); }, unlock, unlock);
    return new std::vector<DeviceHold*>;
  }();
  return *holds;
}

}  // namespace

DeviceHold::DeviceHold(std::shared_ptr<DeviceRuntime> device)
    : device_(device->shared_from_this()),
      in_call_(CallScope::InCall()),
      layers_(std::move(device)) {
  std::vector<DeviceHold*>& holds = AllHolds();
  const std::lock_guard lock(holds_mutex);
  holds.push_back(this);
}

DeviceHold::~DeviceHold() {
  const std::lock_guard lock(holds_mutex);
  std::erase(AllHolds(), this);
}

std::shared_ptr<DeviceRuntime> DeviceHold::Share() const {
  const std::lock_guard lock(holds_mutex);
  return layers_;
}

void DeviceHold::Release() {
  std::shared_ptr<DeviceRuntime> last;  // Outlives the lock.
  const std::lock_guard lock(holds_mutex);
  last.swap(layers_);
}

void DeviceHold::ReleaseOthers(const DeviceRuntime& device) {
  if (!AnyOther(device)) return;
  // After this, a thread has either seen that the device is closed, or can be
  // seen to be in a call.
  if (CanFenceAllThreads()) {
    FenceAllThreads();
  } else {
    std::this_thread::sleep_for(kPause);
  }
  for (int i = 0; i < kMostPauses && !ReleaseIdle(device); ++i) {
    std::this_thread::sleep_for(kPause);
  }
}

bool DeviceHold::ReleaseIdle(const DeviceRuntime& device) {
  std::unique_lock lock(holds_mutex);
  for (DeviceHold* const hold : AllHolds()) {
    if (hold->IsOtherOn(device) && !hold->in_call_) hold->layers_.reset();
  }
  lock.unlock();
  return !AnyOther(device);
}

bool DeviceHold::AnyOther(const DeviceRuntime& device) {
  const std::vector<DeviceHold*>& holds = AllHolds();
  const std::lock_guard lock(holds_mutex);
  return std::ranges::any_of(
      holds, [&](const DeviceHold* hold) { return hold->IsOtherOn(device); });
}

bool DeviceHold::IsOtherOn(const DeviceRuntime& device) const {
  return layers_.get() == &device && &in_call_ != &CallScope::InCall();
}

}  // namespace libacc
