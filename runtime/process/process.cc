#include "runtime/process/process.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include "runtime/base/call_site.h"
#include "runtime/base/status.h"
#include "runtime/base/status_details.h"
#include "runtime/check/checker.h"
#include "runtime/device/cuda/platform.h"
#include "runtime/device/emulated/platform.h"
#include "runtime/device/host/platform.h"
#include "runtime/launch/loaded_objects.h"
#include "runtime/process/device_hold.h"
#include "runtime/process/error.h"
#include "runtime/process/host_only_objects.h"
#include "runtime/process/lifetime_events.h"
#include "runtime/process/thread_state.h"
#include "runtime/prof/notices.h"
#include "runtime/prof/profilers.h"
#include "runtime/trace/observers.h"
#include "runtime/trace/output.h"

namespace libacc {
namespace {

using Devices = std::vector<std::shared_ptr<DeviceRuntime>>;

// Every open device has every image that serves it. The mutex comes before all
// other locks.
struct Registry {
  std::mutex mutex;
  std::map<const void*, std::shared_ptr<const Image>> images;
  Devices devices;
};

// All `declare` globals lie between these, which change under the registry's
// mutex. Most addresses can so be told from them without it.
constinit std::atomic<uintptr_t> lowest_global = UINTPTR_MAX;
constinit std::atomic<uintptr_t> highest_global = 0;

Registry& TheRegistry() {
  static auto* const registry = new Registry;
  return *registry;
}

// Requires the registry's mutex.
std::shared_ptr<DeviceRuntime> FindOpen(DeviceId id) {
  const Devices& devices = TheRegistry().devices;
  const auto it = std::ranges::find(devices, id, &DeviceRuntime::id);
  return it != devices.end() ? *it : nullptr;
}

bool Serves(const Image& image, const DeviceRuntime& device) {
  return image.ptx.empty() ? device.id().type == DeviceType::kEmulated
                           : !device.shares_memory();
}

Devices OpenDevices() {
  const std::lock_guard lock(TheRegistry().mutex);
  return TheRegistry().devices;
}

constinit std::atomic<size_t> open_count = 0;  // Of the registry's devices.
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

absl::Status Retire(const std::shared_ptr<DeviceRuntime>& device) {
  {
    const std::lock_guard lock(TheRegistry().mutex);
    device->Close();
    open_count -= std::erase(TheRegistry().devices, device);
  }
  RETURN_IF_ERROR(device->queues().WaitAll());
  return device->pool().Trim();
}

// The device is open until the tools have heard of its data, or a callback that
// asked about it would start a new one.
absl::Status ShutDown(const std::shared_ptr<DeviceRuntime>& device) {
  if (!device->ClaimShutdown()) return Retire(device);
  const EventScope scope(DeviceEvent(EventKind::kDeviceShutdown, device->id()));
  AnnounceRelease(*device);
  return Retire(device);
}

void NoteExit() {
  exiting = true;
  AbandonEmulatedKernel();
}

DeviceId SayFarewellToTools() {
  NoteExit();
  DeviceId named = ThreadState::KnownDevice();
  // An error or a kernel has ended the program inside a call, which may hold
  // the locks of a device.
  if (CallScope::Current().caller != nullptr) return named;
  for (const auto& device : OpenDevices()) {
    if (named == kNoDevice) named = device->id();
    AnnounceShutdownAtExit(*device);
  }
  return named;
}

ApiHandles FindHandles(DeviceId id, QueueId queue) {
  DeviceRuntime* const device = ThreadState::Find(id);
  if (device == nullptr || id.type != DeviceType::kNvidia) return {};
  return {device->device().native_device(),
                         device->device().native_context(),
                                        device->queues().NativeStream(queue)};
}

constexpr ErrorContext kErrorContext = {
    ThreadState::KnownDevice, ThreadState::DescribeUnfinishedLaunches};

// The main thread's objects are destroyed first of all when it calls exit. The
// atexit handler comes too late if a library's constructor registered it, and
// is missing if a destructor makes the first call. It also comes after the
// static objects that a tool's callbacks made when they first ran.
__attribute__((constructor)) void WatchForExit() {
  struct Watch {
    ~Watch() {
      NoteExit();
      DismissTools();
    }
  };
  if (gettid() != getpid()) return;
  static const thread_local Watch watch;
}

// Runs after the destructors of the program and of the libraries that need this
// one, which may still call it.
__attribute__((destructor)) void AtUnload() {
  if (observing.exchange(false)) FinishObservers();
}

}  // namespace

Process::Process(Settings settings) : settings_(std::move(settings)) {
  platforms_[DeviceType::kHost] = CreateHostPlatform();
  platforms_[DeviceType::kNvidia] = CreateCudaPlatform(settings_);
  platforms_[DeviceType::kEmulated] = CreateEmulatedPlatform(settings_);
  SetErrorContext(&kErrorContext);
  SetFarewell(SayFarewellToTools);
  SetHandleFinder(FindHandles);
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
    for (const std::string& line : DescribeNearMisses(environ)) Report(line);
    if (status.ok()) status = LoadProfilers(settings_);
    StartChecker(settings_);
    observing = true;
    is_starting = false;
  });
  if (!status.ok()) Fail(acc_error_other, status);
}

absl::Status Process::AddImage(const void* key, Image image) {
  // Each source that declares a common block lists it.
  std::set<HostAddress> listed;
  std::erase_if(image.variables, [&](const Image::Variable& variable) {
    return !variable.host.empty() && !listed.insert(variable.host.begin).second;
  });
  const auto added = std::make_shared<const Image>(std::move(image));
  Registry& registry = TheRegistry();
  std::unique_lock lock(registry.mutex);
  if (!registry.images.try_emplace(key, added).second) return absl::OkStatus();
  for (const Image::Variable& variable : added->variables) {
    lowest_global = std::min(lowest_global.load(), variable.host.begin.value());
    highest_global =
        std::max(highest_global.load(), variable.host.end().value());
  }
  Devices devices = registry.devices;
  std::erase_if(devices, [&](const auto& device) {
    return device->closed() || !Serves(*added, *device);
  });
  for (const auto& device : devices) {
    RETURN_IF_ERROR(device->program().Add(added));
  }
  lock.unlock();
  for (const auto& device : devices) AnnounceGlobals(*device, *added);
  return absl::OkStatus();
}

bool Process::HasImage(const void* key) {
  const std::lock_guard lock(TheRegistry().mutex);
  return TheRegistry().images.contains(key);
}

bool Process::DeclaresGlobal(HostAddress address) {
  if (address.value() < lowest_global || address.value() >= highest_global)
    return false;
  const std::lock_guard lock(TheRegistry().mutex);
  for (const auto& [key, image] : TheRegistry().images) {
    for (const Image::Variable& variable : image->variables) {
      if (!variable.is_link && variable.host.Contains(address)) return true;
    }
  }
  return false;
}

size_t Process::CountOpenDevices() { return open_count; }

Devices Process::AllOpenDevices() { return OpenDevices(); }

bool Process::IsExiting() { return exiting; }

absl::Status Process::RemoveImage(const void* key) {
  // Work that was never waited for may aim at stack frames that are gone.
  if (exiting || InEmulatedKernel()) return absl::OkStatus();
  Registry& registry = TheRegistry();
  std::unique_lock lock(registry.mutex);
  const auto removed = registry.images.extract(key);
  if (removed.empty()) return absl::OkStatus();
  const Devices devices = registry.devices;
  lock.unlock();  // Tools hear of the globals that leave.
  const ParentConstructScope parent(acc_construct_declare);
  for (const auto& device : devices) {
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

void Process::RequireDevice(DeviceId id) {
  Platform& of_type = platform(id.type);
  const absl::Status status = of_type.CheckNumber(id.type, id.number);
  if (status.ok()) return;
  Fail(of_type.CountDevices().ok() ? acc_error_device_unavailable
                                   : acc_error_device_type_unavailable,
       status);
}

absl::StatusOr<std::shared_ptr<DeviceRuntime>> Process::Create(DeviceId id) {
  ASSIGN_OR_RETURN(std::unique_ptr<Device> device,
                   platform(id.type).Open(id.number));
  auto runtime = DeviceRuntime::Create(id, std::move(device), settings_);
  for (const auto& [key, image] : TheRegistry().images) {
    if (Serves(*image, *runtime))
      RETURN_IF_ERROR(runtime->program().Add(image));
  }
  return runtime;
}

absl::StatusOr<Process::Opened> Process::FindOrCreate(DeviceId id) {
  const std::lock_guard lock(TheRegistry().mutex);
  if (auto open = FindOpen(id)) return Opened{open};
  ASSIGN_OR_RETURN(std::shared_ptr<DeviceRuntime> created, Create(id));
  TheRegistry().devices.push_back(created);
  ++open_count;
  if (!created->shares_memory()) {
    CheckDevice({created, &created->environment()});
  }
  return Opened{.device = created, .is_new = true};
}

absl::Status Process::Open(DeviceId id, InitEvent event, Keep keep) {
  if (forked && id.type != DeviceType::kHost) {
    Fail(acc_error_device_unavailable,
         absl::FailedPreconditionError(
             "this process was forked after its parent had started a device, "
             "so it can't use one\n  Fork before the first OpenACC call, or "
             "exec."));
  }
  std::unique_lock lock(TheRegistry().mutex);
  std::shared_ptr<DeviceRuntime> open = FindOpen(id);
  lock.unlock();
  if (open != nullptr) {
    keep(std::move(open));
    return absl::OkStatus();
  }
  RequireDevice(id);
  if (id.type == DeviceType::kEmulated) AdoptHostOnlyObjects();

  const auto start = [&] {
    absl::StatusOr<Opened> opened = FindOrCreate(id);
    if (opened.ok()) keep(opened->device);
    return opened;
  };
  const absl::StatusOr<Opened> opened = [&] {
    if (event == InitEvent::kUnderWay) return start();
    const EventScope scope(DeviceEvent(EventKind::kDeviceInit, id));
    return start();
  }();
  if (opened.ok() && opened->is_new) AnnounceGlobals(*opened->device);
  return opened.status();
}

void Process::Shutdown(std::optional<DeviceType> type,
                       std::optional<int> number) {
  if (forked) return;
  for (const auto& device : OpenDevices()) {
    const DeviceId id = device->id();
    if (id != DeviceId{type.value_or(id.type), number.value_or(id.number)})
      continue;
    // An error callback may shut down a device that is lost (5.1.11).
    const absl::Status status = ShutDown(device);
    if (!status.ok() && !HasThisThreadFailed()) {
      // The device is closed, so that the error's own search would miss it.
      const std::string suspects =
          absl::IsAborted(status)
              ? device->program().DescribeUnfinishedLaunches()
              : "";
      FailToStartOrStop(
          acc_error_device_shutdown,
          WithDetailsOf(status, {status.code(),
                                 absl::StrCat(status.message(), suspects)}));
    }
    DeviceHold::ReleaseOthers(*device);
  }
}

}  // namespace libacc
