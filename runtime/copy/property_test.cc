// Runs on the device that ACC_DEVICE_TYPE names. RANDOM_SHAPES and FIRST_SEED
// choose other shapes than the usual ones.

#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "gtest/gtest.h"
#include "runtime/copy/random_copies.h"
#include "runtime/device/cuda/platform.h"
#include "runtime/device/emulated/platform.h"

namespace libacc {
namespace {

#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
constexpr uint64_t kShapes = 5'000;
#else
constexpr uint64_t kShapes = 100'000;
#endif

uint64_t NumberFrom(const char* variable, uint64_t otherwise) {
  const char* const text = std::getenv(variable);
  return text == nullptr ? otherwise : std::strtoull(text, nullptr, 10);
}

TEST(CopyPropertyTest, EveryStrategyAgreesWithALoopOverTheElements) {
  const char* const type = std::getenv("ACC_DEVICE_TYPE");
  const bool on_cuda = type != nullptr && std::string_view(type) == "nvidia";
  const std::unique_ptr<Platform> platform =
      on_cuda ? CreateCudaPlatform({}) : CreateEmulatedPlatform({});
  const absl::StatusOr<std::unique_ptr<Device>> device = platform->Open(0);
  ASSERT_TRUE(device.ok()) << device.status();

  const uint64_t first_seed = NumberFrom("FIRST_SEED", 0);
  const uint64_t count = NumberFrom("RANDOM_SHAPES", on_cuda ? 5'000 : kShapes);
  const absl::Status status = CheckRandomCopies(**device, first_seed, count);
  EXPECT_TRUE(status.ok()) << status;
  std::printf("%" PRIu64 " shapes on %s\n", count,
              platform->GetProperties(0)->name.c_str());
}

}  // namespace
}  // namespace libacc
