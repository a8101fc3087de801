#include "runtime/check/checker.h"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "absl/strings/str_format.h"
#include "runtime/check/findings.h"
#include "runtime/check/free_check.h"
#include "runtime/check/leak_check.h"
#include "runtime/check/pointer_check.h"
#include "runtime/check/queue_check.h"
#include "runtime/check/release_hook.h"
#include "runtime/check/result_check.h"
#include "runtime/check/waste_check.h"
#include "runtime/trace/observer.h"
#include "runtime/trace/output.h"

namespace libacc {
namespace {

// The checks of one device, which see one event at a time.
class DeviceChecks {
 public:
  DeviceChecks(std::shared_ptr<DataEnvironment> environment, Findings& findings)
      : environment_(std::move(environment)),
        findings_(findings),
        results_(*environment_, findings),
        pointers_(*environment_, findings),
        waste_(environment_->services().copier, findings),
        queues_(findings) {}

  void OnEvent(const Event& event) {
    const std::lock_guard lock(mutex_);
    results_.OnEvent(event);
    pointers_.OnEvent(event);
    waste_.OnEvent(event);
    queues_.OnEvent(event);
    if (event.kind == EventKind::kDeviceShutdown) waste_.Finish();
  }

  // Leaves the device alone: its driver may be gone, and queued work may aim at
  // dead stack frames.
  void AtExit() {
    const std::lock_guard lock(mutex_);
    waste_.Finish();
    // An error inside a call has ended the program before it could tidy up.
    if (CallScope::Current().caller != nullptr) return;
    queues_.AtExit([this](QueueId queue) {
      return environment_->services().queues.IsShared(queue);
    });
    ReportLeaks(*environment_, findings_);
  }

 private:
  const std::shared_ptr<DataEnvironment> environment_;
  Findings& findings_;
  // Recursive: reading an emulated device runs its kernels, which may exit.
  std::recursive_mutex mutex_;
  ResultCheck results_;
  PointerCheck pointers_;
  WasteCheck waste_;
  QueueCheck queues_;
};

// A handler that is added while destructors run is called after the last of
// them, so Fortran's files have been flushed by then.
void FailTheRun() {
  on_exit(
      [](int status, void*) {
        if (status != EXIT_SUCCESS) return;
        std::fflush(nullptr);
        _exit(EXIT_FAILURE);
      },
      nullptr);
}

class Checker : public Observer {
 public:
  Checker(CheckMode mode, bool sees_frees)
      : mode_(mode), sees_frees_(sees_frees) {}

  FreeCheck& frees() { return frees_; }

  void Add(std::shared_ptr<DataEnvironment> environment) {
    const DeviceId id = environment->services().id;
    auto checks =
        std::make_shared<DeviceChecks>(std::move(environment), findings_);
    const std::lock_guard lock(mutex_);
    devices_[id].swap(checks);
    saw_device_ = true;
  }

  void OnEvent(const Event& event) override {
    if (event.kind == EventKind::kMap) {
      findings_.NoteName({event.host, event.bytes}, event.name);
    }
    frees_.OnEvent(event);
    std::unique_lock lock(mutex_);
    const auto found = devices_.find(event.device_id);
    if (found == devices_.end()) return;
    const std::shared_ptr<DeviceChecks> checks = found->second;
    if (event.kind == EventKind::kDeviceShutdown) devices_.erase(found);
    lock.unlock();
    checks->OnEvent(event);
  }

  void Finish() override {
    std::unique_lock lock(mutex_);
    const auto devices = devices_;
    lock.unlock();
    for (const auto& [id, checks] : devices) checks->AtExit();

    const auto [errors, advice] = findings_.counts();
    Report(absl::StrFormat("check: %d error%s, %d piece%s of advice%s", errors,
                           errors == 1 ? "" : "s", advice,
                           advice == 1 ? "" : "s", WhatWasNotChecked()));
    if ((mode_ >= CheckMode::kFail && errors > 0) ||
        (mode_ == CheckMode::kPedantic && advice > 0)) {
      FailTheRun();
    }
  }

 private:
  const char* WhatWasNotChecked() const {
    if (!saw_device_) {
      return "\n  Nothing was checked, since the program moved no data to a "
             "device. Without a GPU, set ACC_DEVICE_TYPE=emulated.";
    }
    return sees_frees_ ? ""
                       : "\n  Calls of free were not checked; `accrun --check` "
                         "preloads the library that sees them.";
  }

  const CheckMode mode_;
  const bool sees_frees_;
  std::atomic<bool> saw_device_ = false;
  Findings findings_;
  FreeCheck frees_{findings_};
  std::mutex mutex_;  // Guards devices_.
  std::map<DeviceId, std::shared_ptr<DeviceChecks>> devices_;
};

constinit std::atomic<Checker*> the_checker = nullptr;

void OnRelease(void* begin, size_t bytes, const char* function,
               const void* return_address) {
  // In a forked child, a thread that is gone may hold the check's mutex.
  if (!IsObserved()) return;
  the_checker.load()->frees().OnRelease({HostAddress(begin), bytes}, function,
                                        return_address);
}

}  // namespace

void StartChecker(const Settings& settings) {
  if (settings.check == CheckMode::kOff) return;
  const auto set_hook = reinterpret_cast<decltype(&libacc_check_set_hook_v1)>(
      dlsym(RTLD_DEFAULT, "libacc_check_set_hook_v1"));
  auto checker = std::make_unique<Checker>(settings.check, set_hook != nullptr);
  the_checker = checker.get();
  AddObserver(std::move(checker));
  if (set_hook != nullptr) set_hook(OnRelease);
}

void CheckDevice(std::shared_ptr<DataEnvironment> environment) {
  if (Checker* const checker = the_checker)
    checker->Add(std::move(environment));
}

}  // namespace libacc
