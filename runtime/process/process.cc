#include "runtime/process/process.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "runtime/base/status.h"
#include "runtime/check/checker.h"
#include "runtime/device/cuda/platform.h"
#include "runtime/device/emulated/platform.h"
#include "runtime/device/host/platform.h"
#include "runtime/launch/loaded_objects.h"
#include "runtime/process/error.h"
#include "runtime/prof/profilers.h"
#include "runtime/trace/observers.h"

namespace libacc {
namespace {

// Every open device has every image. The mutex comes before all other locks.
struct Registry {
  std::mutex mutex;
  std::map<const void*, std::shared_ptr<const Image>> images;
  std::vector<std::shared_ptr<DeviceRuntime>> devices;
};

Registry& TheRegistry() {
  static auto* const registry = new Registry;
  return *registry;
}

constinit std::atomic<bool> observing = false;
constinit std::atomic<bool> exiting = false;
// In a child that was forked while a device was open.
constinit std::atomic<bool> forked = false;

// The fork does not wait for the mutex: the driver's own fork handler runs
// first, and may hold a lock that the mutex's owner is waiting for.
void InForkedChild() {
  observing = false;  // The reports are the parent's to write.
  if (!TheRegistry().mutex.try_lock()) {
    // Its owner, which was starting a device or the like, is not in the child.
    std::construct_at(&TheRegistry().mutex)->lock();
    forked = true;
  }
  for (const auto& device : TheRegistry().devices) {
    if (device->shares_memory()) continue;
    device->Close();
    forked = true;
  }
  TheRegistry().mutex.unlock();
}

auto DeviceEvent(EventKind kind, DeviceId id) {
  return [=] { return Event{.kind = kind, .device_id = id}; };
}

void NoteExit() {
  exiting = true;
  AbandonEmulatedKernel();
}

// The main thread's objects are destroyed first of all when it calls exit. The
// atexit handler comes too late if a library's constructor registered it, and
// is missing if a destructor makes the first call.
__attribute__((constructor)) void WatchForExit() {
  struct Watch {
    ~Watch() { NoteExit(); }
  };
  if (gettid() != getpid()) return;
  static const thread_local Watch watch;
}

// Runs after the destructors of the program and of the libraries that need this
// one, which may still call it.
__attribute__((destructor)) void AtUnload() {
  if (!observing.exchange(false)) return;
  Emit(DeviceEvent(EventKind::kRuntimeShutdown, {}));
  FinishObservers();
}

}  // namespace

Process::Process(Settings settings) : settings_(std::move(settings)) {
  platforms_[DeviceType::kHost] = CreateHostPlatform();
  platforms_[DeviceType::kNvidia] = CreateCudaPlatform(settings_);
  platforms_[DeviceType::kEmulated] = CreateEmulatedPlatform(settings_);
  std::atexit(NoteExit);
  pthread_atfork(nullptr, nullptr, InForkedChild);
}

Process& Process::Get() {
  static const auto* const settings = new auto(ParseSettings(environ));
  OrFail(settings->status());
  static auto* const process = new Process(**settings);
  process->StartObserving();
  return *process;
}

// A profiler may call back into libacc while it registers.
void Process::StartObserving() {
  static constinit std::once_flag once;
  static constinit thread_local bool is_starting = false;
  if (is_starting) return;
  absl::Status status;
  std::call_once(once, [&] {
    is_starting = true;
    status = StartObservers(settings_);
    if (status.ok()) status = LoadProfilers(settings_);
    StartChecker(settings_);
    observing = true;
    is_starting = false;
  });
  OrFail(status);
}

absl::Status Process::AddImage(const void* key, Image image) {
  Registry& registry = TheRegistry();
  const std::lock_guard lock(registry.mutex);
  const auto& added = registry.images[key] =
      std::make_shared<const Image>(std::move(image));
  for (const auto& device : registry.devices) {
    if (device->closed() || device->shares_memory()) continue;
    RETURN_IF_ERROR(device->program().Add(added));
  }
  return absl::OkStatus();
}

bool Process::HasImage(const void* key) {
  const std::lock_guard lock(TheRegistry().mutex);
  return TheRegistry().images.contains(key);
}

absl::Status Process::RemoveImage(const void* key) {
  // Work that was never waited for may aim at stack frames that are gone.
  if (exiting || InEmulatedKernel()) return absl::OkStatus();
  Registry& registry = TheRegistry();
  const std::lock_guard lock(registry.mutex);
  const auto removed = registry.images.extract(key);
  if (removed.empty()) return absl::OkStatus();
  for (const auto& device : registry.devices) {
    if (device->closed()) continue;
    RETURN_IF_ERROR(device->program().Remove(*removed.mapped()));
  }
  return absl::OkStatus();
}

DeviceType Process::DefaultType() {
  if (settings_.device_type.has_value()) return *settings_.device_type;
  std::call_once(default_type_once_, [this] {
    if (!HasOnlyHostKernels() &&
        platform(DeviceType::kNvidia).CountDevices().ok()) {
      default_type_ = DeviceType::kNvidia;
    }
  });
  return default_type_;
}

DeviceId Process::InitialDevice() {
  if (main_has_chosen_) return main_choice_;
  return {DefaultType(), DefaultNumber(DefaultType())};
}

int Process::InitialNumber(DeviceType type) {
  if (main_has_chosen_) {
    if (const DeviceId id = main_choice_; id.type == type) return id.number;
  }
  return DefaultNumber(type);
}

void Process::NoteChoice(DeviceId id) {
  if (gettid() != getpid()) return;
  main_choice_ = id;
  main_has_chosen_ = true;
}

absl::Status Process::CheckExists(DeviceId id) {
  return platform(id.type).CheckNumber(id.type, id.number);
}

std::shared_ptr<DeviceRuntime> Process::FindOpen(DeviceId id) {
  const auto& devices = TheRegistry().devices;
  const auto it = std::ranges::find(devices, id, &DeviceRuntime::id);
  return it != devices.end() ? *it : nullptr;
}

absl::StatusOr<std::shared_ptr<DeviceRuntime>> Process::Create(DeviceId id) {
  ASSIGN_OR_RETURN(std::unique_ptr<Device> device,
                   platform(id.type).Open(id.number));
  auto runtime =
      std::make_shared<DeviceRuntime>(id, std::move(device), settings_);
  if (runtime->shares_memory()) return runtime;
  for (const auto& [key, image] : TheRegistry().images) {
    RETURN_IF_ERROR(runtime->program().Add(image));
  }
  if (id.type == DeviceType::kEmulated) {
    RETURN_IF_ERROR(runtime->program().Add(
        std::make_shared<const Image>(FindHostOnlyGlobals())));
  }
  return runtime;
}

absl::StatusOr<std::shared_ptr<DeviceRuntime>> Process::Open(DeviceId id) {
  if (forked && id.type != DeviceType::kHost) {
    return absl::FailedPreconditionError(
        "this process was forked after its parent had started a device, so it "
        "can't use one\n  Fork before the first OpenACC call, or exec.");
  }
  Registry& registry = TheRegistry();
  {
    const std::lock_guard lock(registry.mutex);
    if (auto open = FindOpen(id)) return open;
  }
  RETURN_IF_ERROR(CheckExists(id));

  const EventScope scope(DeviceEvent(EventKind::kDeviceInit, id));
  const std::lock_guard lock(registry.mutex);
  if (auto open = FindOpen(id)) return open;
  ASSIGN_OR_RETURN(std::shared_ptr<DeviceRuntime> created, Create(id));
  registry.devices.push_back(created);
  if (!created->shares_memory()) {
    CheckDevice({created, &created->environment()});
  }
  return created;
}

absl::Status Process::Shutdown(DeviceType type, std::optional<int> number) {
  if (forked) return absl::OkStatus();
  std::vector<std::shared_ptr<DeviceRuntime>> closing;
  {
    const std::lock_guard lock(TheRegistry().mutex);
    std::erase_if(TheRegistry().devices, [&](const auto& device) {
      const DeviceId id = device->id();
      if (id != DeviceId{type, number.value_or(id.number)}) return false;
      device->Close();
      closing.push_back(device);
      return true;
    });
  }
  for (const auto& device : closing) {
    const EventScope scope(
        DeviceEvent(EventKind::kDeviceShutdown, device->id()));
    RETURN_IF_ERROR(device->queues().WaitAll());
    RETURN_IF_ERROR(device->pool().Trim());
  }
  return absl::OkStatus();
}

}  // namespace libacc
