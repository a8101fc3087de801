#ifndef RUNTIME_PROCESS_PROCESS_H_
#define RUNTIME_PROCESS_PROCESS_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "runtime/base/settings.h"
#include "runtime/device/device.h"
#include "runtime/process/device_runtime.h"

namespace libacc {

// What all threads share: the settings, the images and the open devices.
//
// It is never destroyed, so that static destructors and exit handlers may call
// libacc. Thread-safe.
class Process {
 public:
  // The first call reads the settings and starts the observers.
  static Process& Get();

  // These may come before Get, from a library's constructor, and start nothing.
  // `key` names the image until it is removed.
  static absl::Status AddImage(const void* key, Image image);
  static bool HasImage(const void* key);
  static absl::Status RemoveImage(const void* key);
  static bool DeclaresGlobal(HostAddress address);  // In any image.
  static bool IsExiting();
  static size_t CountOpenDevices();  // Takes no lock.
  static std::vector<std::shared_ptr<DeviceRuntime>> AllOpenDevices();

  const Settings& settings() const { return settings_; }
  Platform& platform(DeviceType type) { return *platforms_.at(type); }

  // What acc_device_default stands for.
  DeviceType DefaultType();
  // The device that a thread starts on: the main thread's latest choice.
  DeviceId InitialDevice();
  int InitialNumber(DeviceType type);
  int DefaultNumber(DeviceType type) const {
    return type == DeviceType::kHost ? 0 : settings_.device_number;
  }
  void NoteChoice(DeviceId id);

  // Ends the process if there is no such device.
  void RequireDevice(DeviceId id);
  // Opens the device unless it is open, and hands it to `keep` before the tools
  // hear that it has started. A callback of its init event may need it already,
  // and then opens it without a second event.
  enum class InitEvent { kRaise, kUnderWay };
  using Keep = absl::FunctionRef<void(std::shared_ptr<DeviceRuntime>)>;
  absl::Status Open(DeviceId id, InitEvent event, Keep keep);
  // Completes the work of the open devices, or of those of one type or number,
  // and closes them. An error ends the process.
  void Shutdown(std::optional<DeviceType> type, std::optional<int> number);

 private:
  explicit Process(Settings settings);
  void StartObserving();
  struct Opened {
    std::shared_ptr<DeviceRuntime> device;
    bool is_new = false;
  };
  absl::StatusOr<Opened> FindOrCreate(DeviceId id);
  absl::StatusOr<std::shared_ptr<DeviceRuntime>> Create(DeviceId id);

  const Settings settings_;
  std::map<DeviceType, std::unique_ptr<Platform>> platforms_;
  std::once_flag default_type_once_;
  DeviceType default_type_ = DeviceType::kHost;
  alignas(8) std::atomic<DeviceId> main_choice_;
  std::atomic<bool> main_has_chosen_ = false;
};

}  // namespace libacc

#endif  // RUNTIME_PROCESS_PROCESS_H_
