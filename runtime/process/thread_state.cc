#include "runtime/process/thread_state.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "runtime/base/thread_exit.h"
#include "runtime/process/error.h"
#include "runtime/process/process.h"

namespace libacc {
namespace {

// acc_async_default: the queue that a bare async clause stands for at first.
constexpr int kInitialDefault = -3;

}  // namespace

ThreadState::ThreadState() : all_synchronous_(Process::Get().settings().sync) {}

ThreadState& ThreadState::Create() {
  SetFaultDescriber([] {
    DeviceRuntime* const device = Get().device_;
    return device != nullptr ? device->program().DescribeSuspects() : "";
  });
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

void ThreadState::Bind() {
  ReleaseClosed();
  device_ = &Open(device_id());
  OrFail(device_->device().MakeCurrent());
}

DeviceRuntime& ThreadState::Open(DeviceId id) {
  for (const auto& device : kept_) {
    if (device->id() == id && !device->closed()) return *device;
  }
  is_opening_ = true;
  absl::StatusOr<std::shared_ptr<DeviceRuntime>> device =
      Process::Get().Open(id);
  is_opening_ = false;
  return *kept_.emplace_back(OrFail(std::move(device)));
}

void ThreadState::ReturnToOwnDevice() {
  if (current != nullptr && current->bound_device() != nullptr) {
    OrFail(current->device_->device().MakeCurrent());
  }
}

void ThreadState::ReleaseClosed() {
  if (device_ != nullptr && device_->closed()) device_ = nullptr;
  std::erase_if(kept_, [&](const std::shared_ptr<DeviceRuntime>& device) {
    return device->closed() && device.get() != device_ &&
           std::none_of(
               regions_.begin(), regions_.begin() + depth_,
               [&](const auto& open) { return open->device == device.get(); });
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
  OrFail(Process::Get().CheckExists(id));
  std::erase_if(choices_, [&](DeviceId old) { return old.type == id.type; });
  choices_.push_back(id);
  Process::Get().NoteChoice(id);
  Bind();
}

QueueId ThreadState::SpecialQueue(int async) const {
  if (async < kInitialDefault) {
    Fail(absl::InvalidArgumentError(absl::StrCat(
        async,
        " is not a queue: use a number that is not negative, acc_async_noval "
        "or acc_async_sync")));
  }
  if (all_synchronous_) return QueueId::kSync;
  return async == kInitialDefault ? QueueId::kUnnamed : default_queue_;
}

void ThreadState::SetDefaultQueue(int async) {
  Queue(async);  // Refuses what is no queue.
  default_queue_ =
      async == kInitialDefault ? QueueId::kUnnamed : QueueId{async};
}

ThreadState::OpenRegion& ThreadState::PushRegion() {
  if (depth_ == regions_.size()) {
    regions_.push_back(std::make_unique<OpenRegion>());
  }
  OpenRegion& open = *regions_[depth_++];
  open.device = nullptr;
  open.region.Clear();
  return open;
}

ThreadState::OpenRegion& ThreadState::InnermostRegion() {
  if (depth_ == 0) {
    Fail(absl::FailedPreconditionError(
        "a data region ends, but none is open on this thread"));
  }
  return *regions_[depth_ - 1];
}

}  // namespace libacc
