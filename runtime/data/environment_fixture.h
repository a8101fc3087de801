#ifndef RUNTIME_DATA_ENVIRONMENT_FIXTURE_H_
#define RUNTIME_DATA_ENVIRONMENT_FIXTURE_H_

#include <memory>

#include "gtest/gtest.h"
#include "runtime/data/enter.h"
#include "runtime/data/exit.h"
#include "runtime/device/emulated/platform.h"

namespace libacc {

// A data environment on an emulated device of 1 MiB, with the fast paths on or
// off.
class EnvironmentFixture : public ::testing::TestWithParam<bool> {
 protected:
  template <typename T>
  static HostRange RangeOf(const T& object) {
    return {HostAddress(&object), sizeof object};
  }

  void Enter(const Directive& directive) {
    ASSERT_EQ(EnterData(environment_, directive), absl::OkStatus());
  }
  void Exit(const Directive& directive) {
    ASSERT_EQ(ExitData(environment_, directive), absl::OkStatus());
  }
  bool IsPresent(HostRange range) const {
    return static_cast<bool>(environment_.Locate(range).device);
  }
  // Valid as the device's own view until the next directive.
  template <typename T>
  T& OnDevice(T& object) {
    const auto no_work = [](Stream& stream) { return stream.Synchronize(); };
    EXPECT_EQ(queues_.Submit(QueueId::kSync, no_work), absl::OkStatus());
    return *static_cast<T*>(
        environment_.Locate(RangeOf(object)).device.pointer());
  }

  const Settings settings_ = {.fast_paths = GetParam(),
                              .emulated_memory = 1 << 20};
  const std::unique_ptr<Platform> platform_ = CreateEmulatedPlatform(settings_);
  const std::unique_ptr<Device> device_ = platform_->Open(0).value();
  Queues queues_{*device_};
  Pool pool_{*device_, queues_, settings_};
  Copier copier_{*device_, queues_, pool_, settings_};
  DataEnvironment environment_{{{DeviceType::kEmulated, 0},
                                settings_,
                                *device_,
                                queues_,
                                pool_,
                                copier_}};
};

}  // namespace libacc

#endif  // RUNTIME_DATA_ENVIRONMENT_FIXTURE_H_
