#include "runtime/process/thread_state.h"

#include <algorithm>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "include/openacc.h"
#include "runtime/base/call_site.h"
#include "runtime/base/status.h"
#include "runtime/base/thread_exit.h"
#include "runtime/process/error.h"
#include "runtime/process/host_only_objects.h"
#include "runtime/process/process.h"
#include "runtime/prof/notices.h"

namespace libacc {
ThreadState::ThreadState() : all_synchronous_(Process::Get().settings().sync) {}

ThreadState& ThreadState::Create() {
  Process::Get();  // A profiler that it loads may get here first.
  if (current == nullptr) {
    current = new ThreadState;
    AtThreadExit<Destroy>(current);
  }
  return *current;
}

void ThreadState::Destroy(void* state) {
  current = nullptr;
  delete static_cast<ThreadState*>(state);
}

DeviceId ThreadState::KnownDevice() {
  if (current == nullptr || current->choices_.empty()) return kNoDevice;
  return current->choices_.back();
}

bool ThreadState::DeclaresLocal(HostAddress holder) {
  if (current == nullptr) return false;
  for (size_t i = 0; i < current->depth_; ++i) {
    const OpenRegion& open = *current->regions_[i];
    if (open.is_declare &&
        std::ranges::count(open.declared, holder, &HostRange::begin) > 0) {
      return true;
    }
  }
  return false;
}

std::string ThreadState::DescribeUnfinishedLaunches() {
  if (current == nullptr || current->bound_device() == nullptr) return "";
  return current->device_->program().DescribeUnfinishedLaunches();
}

DeviceRuntime* ThreadState::Find(DeviceId id) {
  if (current == nullptr) return nullptr;
  for (const DeviceHold& hold : current->holds_) {
    DeviceRuntime& device = hold.device();
    if (device.id() == id && !device.closed()) return &device;
  }
  return nullptr;
}

void ThreadState::Refresh() {
  // Otherwise this call may have a closed device in hand; the next lets it go.
  const bool is_first_use = used_in_ != CallScope::Count();
  used_in_ = CallScope::Count();
  if (is_first_use) ReleaseClosed();
  if (bound_device() == nullptr) Bind();
  const bool is_emulated = device_->id().type == DeviceType::kEmulated;
  is_settled_ = is_first_use && !is_emulated;
  if (is_first_use && is_emulated) AdoptHostOnlyCaller();
}

void ThreadState::Bind() {
  device_ = &Open(device_id());
  is_settled_ = false;
  OrFail(device_->device().MakeCurrent());
}

DeviceRuntime& ThreadState::Open(DeviceId id) {
  const absl::StatusOr<DeviceRuntime*> device = TryOpen(id);
  if (!device.ok()) FailToStartOrStop(acc_error_device_init, device.status());
  return **device;
}

absl::StatusOr<DeviceRuntime*> ThreadState::TryOpen(DeviceId id) {
  DeviceRuntime* device = Find(id);
  if (device != nullptr) return device;
  const auto event = absl::c_linear_search(opening_, id)
                         ? Process::InitEvent::kUnderWay
                         : Process::InitEvent::kRaise;
  opening_.push_back(id);
  const absl::Status status = Process::Get().Open(id, event, [&](auto opened) {
    device = &holds_.emplace_back(std::move(opened)).device();
  });
  opening_.pop_back();
  RETURN_IF_ERROR(status);
  return device;
}

std::shared_ptr<DeviceRuntime> ThreadState::Share(
    const DeviceRuntime& device) const {
  return std::ranges::find(
             holds_, &device,
             [](const DeviceHold& hold) { return &hold.device(); })
      ->Share();
}

void ThreadState::ReturnToOwnDevice() {
  if (current != nullptr && current->bound_device() != nullptr) {
    OrFail(current->device_->device().MakeCurrent());
  }
}

void ThreadState::Shutdown(std::optional<DeviceType> type,
                           std::optional<int> number) {
  Process::Get().Shutdown(type, number);
  ReleaseClosed();
  ReturnToOwnDevice();
}

void ThreadState::ReleaseClosed() {
  if (device_ != nullptr && device_->closed()) {
    device_ = nullptr;
    is_settled_ = false;
  }
  // The call that raised the event may be using them.
  if (IsInToolCallback()) return;
  holds_.remove_if([&](DeviceHold& hold) {
    const DeviceRuntime* const device = &hold.device();
    if (!device->closed() || device == device_) return false;
    hold.Release();
    // An open region will still ask whether its device is closed.
    return std::none_of(
        regions_.begin(), regions_.begin() + depth_,
        [&](const auto& open) { return open->device == device; });
  });
}

DeviceId ThreadState::device_id() {
  if (choices_.empty()) choices_.push_back(Process::Get().InitialDevice());
  return choices_.back();
}

int ThreadState::NumberFor(DeviceType type) {
  const auto it = std::ranges::find(choices_, type, &DeviceId::type);
  if (it != choices_.end()) return it->number;
  return Process::Get().InitialNumber(type);
}

void ThreadState::Choose(DeviceId id) {
  Process::Get().RequireDevice(id);
  std::erase_if(choices_, [&](DeviceId old) { return old.type == id.type; });
  choices_.push_back(id);
  Process::Get().NoteChoice(id);
  ReleaseClosed();
  Bind();
}

void ThreadState::Remember(DeviceId id) {
  device_id();  // The current device must keep the last place.
  std::erase_if(choices_, [&](DeviceId old) { return old.type == id.type; });
  choices_.insert(choices_.begin(), id);
}

QueueId ThreadState::SpecialQueue(int async) const {
  if (async == acc_async_noval) return default_queue_;
  if (async == acc_async_default) return QueueId::kInitialDefault;
  Fail(acc_error_invalid_async,
       absl::InvalidArgumentError(
           absl::StrCat(async,
                        " is not a queue: use a number that is not negative, "
                        "acc_async_noval or acc_async_sync")));
}

void ThreadState::SetDefaultQueue(int async) {
  default_queue_ = NamedQueue(async);
}

void ThreadState::AddRegion() {
  regions_.push_back(std::make_unique<OpenRegion>());
}

void ThreadState::FailWithoutRegion() {
  Fail(absl::FailedPreconditionError(
      "a data region ends, but none is open on this thread"));
}

}  // namespace libacc
