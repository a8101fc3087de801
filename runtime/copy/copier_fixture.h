#ifndef RUNTIME_COPY_COPIER_FIXTURE_H_
#define RUNTIME_COPY_COPIER_FIXTURE_H_

#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "gtest/gtest.h"
#include "runtime/copy/copier.h"
#include "runtime/copy/spy_device.h"

namespace libacc {

inline constexpr size_t kKiB = 1024;
inline constexpr size_t kMiB = 1024 * kKiB;

inline constexpr QueueId kFirst{1};
inline constexpr QueueId kSecond{2};
inline constexpr Copier::Route kSync = {QueueId::kSync, SeenBy::kLibacc};
inline constexpr Copier::Route kOnFirst = {kFirst, SeenBy::kLibacc};
inline constexpr Copier::Route kOnSecond = {kSecond, SeenBy::kLibacc};
inline constexpr Copier::Route kExposedSync = {QueueId::kSync};
inline constexpr Copier::Route kExposedOnFirst = {kFirst};

// A copier on an emulated device, which runs work as late as it may, and whose
// memory the test can read and write behind the copier's back.
class CopierFixture : public ::testing::Test {
 protected:
  CopierFixture() { Restart({}); }

  void Restart(const Settings& settings, const CopyTuning& tuning = {}) {
    copier_.emplace(device_, queues_, pool_, settings, tuning);
  }

  static void Must(const absl::Status& status) {
    ASSERT_TRUE(status.ok()) << status;
  }
  // Text that doesn't repeat at any power of two.
  static std::string Pattern(size_t size, char first = 'a') {
    std::string text;
    for (int i = 0; i < 23; ++i) text += static_cast<char>(first + i);
    while (text.size() < size) text += text;
    text.resize(size);
    return text;
  }
  static HostRange RangeOf(std::string_view text) {
    return {HostAddress(text.data()), text.size()};
  }
  static std::string_view DeviceBytes(DeviceAddress address, size_t size) {
    return {static_cast<const char*>(address.pointer()), size};
  }
  static void Poke(DeviceAddress address, std::string_view text) {
    std::memcpy(address.pointer(), text.data(), text.size());
  }

  DeviceAddress DeviceCopyOf(std::string_view text) {
    const DeviceAddress block = *pool_.Allocate(text.size());
    Poke(block, text);
    return block;
  }
  void Upload(DeviceAddress to, std::string_view from, Copier::Route route) {
    Must(copier_->Upload(to, RangeOf(from), route));
  }
  void Download(char* to, DeviceAddress from, size_t size,
                Copier::Route route) {
    Must(copier_->Download({HostAddress(to), size}, from, route));
  }
  std::string Fetch(DeviceAddress from, size_t size,
                    Copier::Route route = kSync) {
    std::string text(size, '?');
    Download(text.data(), from, size, route);
    return text;
  }
  // Stands for a kernel. `text` outlives it.
  void Launch(QueueId queue, DeviceAddress to, std::string_view text) {
    Must(queues_.Submit(queue, [&](Stream& stream) {
      return stream.Upload(to, HostAddress(text.data()), text.size());
    }));
  }

  SpyDevice device_;
  SpyDevice::Counts& counts_ = device_.counts;
  Queues queues_{device_};
  Pool pool_{device_, queues_, {}};
  std::optional<Copier> copier_;
};

}  // namespace libacc

#endif  // RUNTIME_COPY_COPIER_FIXTURE_H_
