#include "runtime/process/thread_state.h"

#include <algorithm>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "runtime/base/call_site.h"
#include "runtime/base/thread_exit.h"
#include "runtime/process/error.h"
#include "runtime/process/host_only_objects.h"
#include "runtime/process/process.h"
#include "runtime/prof/notices.h"

namespace libacc {
namespace {

// acc_async_default: the queue that a bare async clause stands for at first.
constexpr int kInitialDefault = -3;

}  // namespace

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

std::string ThreadState::DescribeSuspects() {
  if (current == nullptr || current->device_ == nullptr) return "";
  return current->device_->program().DescribeSuspects();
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
  for (const auto& device : kept_) {
    if (device->id() == id && !device->closed()) return *device;
  }
  const auto event = absl::c_linear_search(opening_, id)
                         ? Process::InitEvent::kUnderWay
                         : Process::InitEvent::kRaise;
  opening_.push_back(id);
  std::shared_ptr<DeviceRuntime> device = Process::Get().Open(id, event);
  opening_.pop_back();
  return *kept_.emplace_back(std::move(device));
}

void ThreadState::ReturnToOwnDevice() {
  if (current != nullptr && current->bound_device() != nullptr) {
    OrFail(current->device_->device().MakeCurrent());
  }
}

void ThreadState::ReleaseClosed() {
  if (device_ != nullptr && device_->closed()) {
    device_ = nullptr;
    is_settled_ = false;
  }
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
  if (async < kInitialDefault) {
    Fail(acc_error_invalid_async,
         absl::InvalidArgumentError(
             absl::StrCat(async,
                          " is not a queue: use a number that is not negative, "
                          "acc_async_noval or acc_async_sync")));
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
  open.queue = QueueId::kSync;
  open.end = nullptr;
  open.is_kernels = open.awaits_end = false;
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
