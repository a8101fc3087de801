// The routines that count, choose, start and stop devices.

#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "include/openacc.h"
#include "runtime/api/numbered_device.h"
#include "runtime/base/call_site.h"
#include "runtime/device/emulated/platform.h"
#include "runtime/process/error.h"
#include "runtime/process/process.h"
#include "runtime/process/thread_state.h"

namespace libacc {
namespace {

static_assert(static_cast<int>(DeviceType::kHost) == acc_device_host &&
              static_cast<int>(DeviceType::kNvidia) == acc_device_nvidia &&
              static_cast<int>(DeviceType::kEmulated) == acc_device_emulated);

// Nothing for a type of which libacc never has a device.
std::optional<DeviceType> Resolve(acc_device_t type) {
  Process& process = Process::Get();
  switch (type) {
    case acc_device_host:
    case acc_device_nvidia:
    case acc_device_emulated:
      return static_cast<DeviceType>(type);
    case acc_device_current:
      return ThreadState::Get().device_id().type;
    case acc_device_default:
      return process.DefaultType();
    case acc_device_not_host:
      return process.DefaultType() == DeviceType::kEmulated
                 ? DeviceType::kEmulated
                 : DeviceType::kNvidia;
    default:
      return std::nullopt;
  }
}

std::string NameOfMissing(acc_device_t type) {
  if (type == acc_device_none) return "acc_device_none";
  if (type == acc_device_radeon) return "acc_device_radeon";
  return absl::StrCat(static_cast<int>(type));
}

DeviceType Require(acc_device_t type) {
  if (const std::optional<DeviceType> resolved = Resolve(type))
    return *resolved;
  Fail(acc_error_device_type_unavailable,
       absl::UnavailableError(
           absl::StrCat("there is no device of the type ", NameOfMissing(type),
                        ": libacc has nvidia, emulated and host")));
}

int Count(std::optional<DeviceType> type) {
  if (!type.has_value()) return 0;
  return Process::Get().platform(*type).CountDevices().value_or(0);
}

// Nothing if there is no such device.
std::optional<DeviceId> Identify(int number, acc_device_t type) {
  if (type == acc_device_current)
    number = ThreadState::Get().device_id().number;
  const std::optional<DeviceType> resolved = Resolve(type);
  if (!resolved.has_value() || number < 0 || number >= Count(resolved)) {
    return std::nullopt;
  }
  return DeviceId{*resolved, number};
}

DeviceProperties PropertiesOf(DeviceId id) {
  return OrFail(Process::Get().platform(id.type).GetProperties(id.number));
}

// What the pool keeps for reuse is as good as free. An error callback may ask
// about a device that is lost.
size_t FreeMemory(DeviceId id) {
  if (HasThisThreadFailed() && ThreadState::Find(id) == nullptr) return 0;
  const NumberedDevice device(id);
  const absl::StatusOr<MemoryInfo> info = device->device().GetMemoryInfo();
  if (HasThisThreadFailed() && !info.ok()) return 0;
  const Pool::Usage usage = device->pool().usage();
  return OrFail(info).free + usage.held - usage.live;
}

const char* KeepForEver(std::string text) {
  static constinit std::mutex mutex;
  static auto* const texts = new std::set<std::string>;
  const std::lock_guard lock(mutex);
  return texts->insert(std::move(text)).first->c_str();
}

void ChooseType(acc_device_t dev_type) {
  ThreadState& thread = ThreadState::Get();
  const DeviceType type = Require(dev_type);
  thread.Choose({type, thread.NumberFor(type)});
}

DeviceId NumberedOrDefault(DeviceType type, int number) {
  return {type, number < 0 ? Process::Get().DefaultNumber(type) : number};
}

// The thread keeps its type. For the others the number is checked when it turns
// to them, since they need not have a device at all.
void SetNumberOfAccelerators(int number) {
  ThreadState& thread = ThreadState::Get();
  for (const DeviceType type : {DeviceType::kNvidia, DeviceType::kEmulated}) {
    if (type == thread.device_id().type) {
      thread.Choose(NumberedOrDefault(type, number));
    } else {
      thread.Remember(NumberedOrDefault(type, number));
    }
  }
}

// The program may never turn to them, so one that another process has taken is
// an error only then.
void StartTheOthers() {
  ThreadState& thread = ThreadState::Get();
  const DeviceType type = thread.device_id().type;
  for (int number = 0; number < Count(type); ++number) {
    thread.TryOpen({type, number}).IgnoreError();
  }
  ThreadState::ReturnToOwnDevice();
}

void Shutdown(acc_device_t dev_type, std::optional<int> number) {
  const DeviceType type = Require(dev_type);
  // The error that a callback hears of may be that there is no such device.
  if (!HasThisThreadFailed()) {
    Process::Get().RequireDevice({type, number.value_or(0)});
  }
  ThreadState::Get().Shutdown(type, number);
}

}  // namespace

extern "C" {

int acc_get_num_devices(acc_device_t dev_type) {
  LIBACC_ENTRY_POINT("acc_get_num_devices");
  return Count(Resolve(dev_type));
}

void acc_set_device_type(acc_device_t dev_type) {
  LIBACC_ENTRY_POINT("acc_set_device_type");
  ChooseType(dev_type);
}

acc_device_t acc_get_device_type() {
  LIBACC_ENTRY_POINT("acc_get_device_type");
  ThreadState& thread = ThreadState::Get();
  // A profiler that asks while the device starts is told that there is none
  // yet.
  if (thread.is_opening()) return acc_device_none;
  return static_cast<acc_device_t>(thread.device_id().type);
}

void acc_set_device_num(int dev_num, acc_device_t dev_type) {
  LIBACC_ENTRY_POINT("acc_set_device_num");
  if (dev_type == acc_device_none) return SetNumberOfAccelerators(dev_num);
  ThreadState::Get().Choose(NumberedOrDefault(Require(dev_type), dev_num));
}

int acc_get_device_num(acc_device_t dev_type) {
  LIBACC_ENTRY_POINT("acc_get_device_num");
  const std::optional<DeviceType> type = Resolve(dev_type);
  if (!type.has_value() || Count(type) == 0) return -1;
  return ThreadState::Get().NumberFor(*type);
}

size_t acc_get_property(int dev_num, acc_device_t dev_type,
                        acc_device_property_t property) {
  LIBACC_ENTRY_POINT("acc_get_property");
  const std::optional<DeviceId> id = Identify(dev_num, dev_type);
  if (!id.has_value()) return 0;
  switch (static_cast<int>(property)) {
    case acc_property_memory:
      return PropertiesOf(*id).memory;
    case acc_property_free_memory:
      return FreeMemory(*id);
    case acc_property_shared_memory_support:
      return id->type == DeviceType::kHost ? 1 : 0;
    default:
      return 0;
  }
}

const char* acc_get_property_string(int dev_num, acc_device_t dev_type,
                                    acc_device_property_t property) {
  LIBACC_ENTRY_POINT("acc_get_property_string");
  const std::optional<DeviceId> id = Identify(dev_num, dev_type);
  if (!id.has_value()) return nullptr;
  switch (static_cast<int>(property)) {
    case acc_property_name:
      return KeepForEver(PropertiesOf(*id).name);
    case acc_property_vendor:
      return KeepForEver(PropertiesOf(*id).vendor);
    case acc_property_driver:
      return KeepForEver(PropertiesOf(*id).driver);
    default:
      return nullptr;
  }
}

void acc_init(acc_device_t dev_type) {
  LIBACC_ENTRY_POINT("acc_init");
  ChooseType(dev_type);
  StartTheOthers();
}

void acc_init_device(int dev_num, acc_device_t dev_type) {
  LIBACC_ENTRY_POINT("acc_init_device");
  ThreadState::Get().Choose({Require(dev_type), dev_num});
}

void acc_shutdown(acc_device_t dev_type) {
  LIBACC_ENTRY_POINT("acc_shutdown");
  Shutdown(dev_type, std::nullopt);
}

void acc_shutdown_device(int dev_num, acc_device_t dev_type) {
  LIBACC_ENTRY_POINT("acc_shutdown_device");
  Shutdown(dev_type, dev_num);
}

// Code on a GPU never gets here: GCC answers for it.
int acc_on_device(int dev_type) {
  if (InEmulatedKernel()) {
    return dev_type == acc_device_not_host || dev_type == acc_device_emulated;
  }
  return dev_type == acc_device_host || dev_type == acc_device_none;
}

// These two start no device: they give null until the thread has used one.
void* acc_get_current_cuda_device() {
  LIBACC_ENTRY_POINT("acc_get_current_cuda_device");
  DeviceRuntime* const device = ThreadState::Get().bound_device();
  return device != nullptr ? device->device().native_device() : nullptr;
}

void* acc_get_current_cuda_context() {
  LIBACC_ENTRY_POINT("acc_get_current_cuda_context");
  DeviceRuntime* const device = ThreadState::Get().bound_device();
  return device != nullptr ? device->device().native_context() : nullptr;
}

}  // extern "C"
}  // namespace libacc
