#include "runtime/base/settings.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>
#include <vector>

#include "absl/strings/str_cat.h"
#include "runtime/base/byte_size.h"
#include "runtime/base/settings_table.h"

namespace libacc {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

absl::StatusOr<Settings> Parse(std::vector<const char*> environment) {
  environment.push_back(nullptr);
  return ParseSettings(environment.data());
}

std::string ErrorOf(const char* entry) {
  return std::string(Parse({entry}).status().message());
}

TEST(SettingsTest, TakesAnyCaseAndSurroundingSpaces) {
  const auto settings =
      Parse({"ACC_DEVICE_TYPE= Emulated\r", "ACC_DEVICE_NUM= 2 ",
             "LIBACC_FAST_PATHS=OFF", "LIBACC_LOG=\tYes", "LIBACC_CHECK=Fail",
             "LIBACC_EMULATED_MEMORY= 2 gib ", "LIBACC_TRACE= My Run=1.json"});
  ASSERT_TRUE(settings.ok()) << settings.status();
  EXPECT_EQ(settings->device_type, DeviceType::kEmulated);
  EXPECT_EQ(settings->device_number, 2);
  EXPECT_FALSE(settings->fast_paths);
  EXPECT_TRUE(settings->log);
  EXPECT_EQ(settings->check, CheckMode::kFail);
  EXPECT_EQ(settings->emulated_memory, size_t{2} << 30);
  EXPECT_EQ(settings->trace_file, "My Run=1.json");
}

TEST(SettingsTest, ABlankValueKeepsTheDefault) {
  EXPECT_TRUE(Parse({"LIBACC_FAST_PATHS= "})->fast_paths);
  EXPECT_TRUE(Parse({"LIBACC_FAST_PATHS"})->fast_paths);
}

TEST(SettingsTest, KnowsOtherNamesForDeviceTypes) {
  EXPECT_EQ(Parse({"ACC_DEVICE_TYPE=not_host"})->device_type,
            DeviceType::kNvidia);
  EXPECT_EQ(Parse({"ACC_DEVICE_TYPE=NVPTX"})->device_type, DeviceType::kNvidia);
  EXPECT_EQ(Parse({"ACC_DEVICE_TYPE=default"})->device_type, std::nullopt);
}

TEST(SettingsTest, ReadsLibgompsSettings) {
  EXPECT_EQ(Parse({"GOMP_OPENACC_DIM=8::128"})->default_gangs, 8);
  EXPECT_EQ(Parse({"GOMP_OPENACC_DIM=:4"})->default_workers, 4);
  constexpr char kStack[] = "GOMP_NVPTX_NATIVE_GPU_THREAD_STACK_SIZE=4096";
  EXPECT_EQ(Parse({kStack})->stack_size, 4096);
  EXPECT_EQ(Parse({"LIBACC_STACK_SIZE=8K", kStack})->stack_size, 8192);
}

TEST(SettingsTest, ReadsNvidiasSettings) {
  constexpr char kHeap[] = "NVCOMPILER_ACC_CUDA_HEAPSIZE=8GB";
  EXPECT_EQ(Parse({kHeap, "PGI_ACC_CUDA_HEAPSIZE=1M"})->heap_size, 8UL << 30);
  EXPECT_EQ(Parse({"LIBACC_HEAP_SIZE=8K", kHeap})->heap_size, 8192);
  EXPECT_EQ(Parse({"NV_ACC_CUDA_STACKSIZE=64K"})->stack_size, 65536);
  EXPECT_THAT(ErrorOf("NV_ACC_CUDA_HEAPSIZE=x"), HasSubstr("NV_ACC_CUDA_HEAP"));
}

TEST(SettingsTest, ABadValueListsWhatIsAccepted) {
  EXPECT_THAT(ErrorOf("ACC_DEVICE_TYPE=radeon"),
              AllOf(HasSubstr("\"radeon\""), HasSubstr("emulated")));
  EXPECT_THAT(ErrorOf("LIBACC_SYNC=2"), HasSubstr("on, off"));
  EXPECT_THAT(ErrorOf("ACC_DEVICE_NUM=-1"), HasSubstr("from 0"));
  EXPECT_THAT(ErrorOf("LIBACC_EMULATED_DEVICES=0"), HasSubstr("from 1"));
  EXPECT_THAT(ErrorOf("LIBACC_HEAP_SIZE=lots"), HasSubstr("512M"));
  EXPECT_THAT(ErrorOf("GOMP_OPENACC_DIM=1:2:3:4"), HasSubstr("gangs:workers"));
}

std::vector<std::string> WarningsAbout(const char* entry) {
  EXPECT_TRUE(Parse({entry}).ok()) << entry;
  const char* const environment[] = {entry, nullptr};
  return DescribeNearMisses(environment);
}

TEST(SettingsTest, ANearMissNamesTheSetting) {
  for (const auto& [entry, meant] :
       {std::pair{"LIBACC_LOGG=1", "LIBACC_LOG?"},
        {"LIBACC_LGO=1", "LIBACC_LOG?"},
        {"LIBACC_sync=1", "LIBACC_SYNC?"},
        {"LIBACC_FASTPATH=0", "LIBACC_FAST_PATHS?"},
        {"LIBACC_PORFILES=1", "LIBACC_PROFILE?"},
        {"LIBACC_DEVICE_TYPE=host", " ACC_DEVICE_TYPE?"}}) {
    EXPECT_THAT(WarningsAbout(entry), ElementsAre(HasSubstr(meant)));
  }
}

TEST(SettingsTest, OtherNamesAreNoneOfItsBusiness) {
  for (const char* entry :
       {"LIBACC_ROOT=/opt", "LIBACC_DIR=/opt", "LIBACC_LIB=x", "LIBACC_SRC=x",
        "LIBACC_INC=x", "LIBACC_PREFIX=/opt", "LIBACC_FC=f95", "LIBACC_CC=cc",
        "LIBACC_PLUGIN=x", "LIBACC_CACHE=x", "LIBACC_=1", "LIBACCX=1",
        "LIBACC_LOG=1"}) {
    EXPECT_THAT(WarningsAbout(entry), IsEmpty());
  }
}

TEST(SettingsTest, TheManualListsEverySettingWithItsFlagAndDefault) {
  std::stringstream manual;
  manual << std::ifstream("docs/settings.md").rdbuf();
  for (const Setting& setting : AllSettings()) {
    const std::string value = setting.syntax.print(Settings());
    EXPECT_THAT(
        manual.str(),
        HasSubstr(absl::StrCat("| `", setting.variable, "` | `--", setting.flag,
                               "` | ", value.empty() ? "none" : value, " |")));
  }
}

TEST(ByteSizeTest, ReadsTheUsualSpellings) {
  EXPECT_EQ(ParseByteSize("0"), 0);
  EXPECT_EQ(ParseByteSize("12 B"), 12);
  EXPECT_EQ(ParseByteSize("64k"), 65536);
  EXPECT_EQ(ParseByteSize("512M"), size_t{512} << 20);
  EXPECT_EQ(ParseByteSize("1.5 GB"), size_t{3} << 29);
  EXPECT_EQ(ParseByteSize("2TiB"), size_t{2} << 40);
}

TEST(ByteSizeTest, RefusesWhatItWouldHaveToGuess) {
  for (const char* text : {"", "M", "-1", "1,5G", "1.000", "1e3", "0x10", "1X",
                           "1..2K", "1 BB", "99999999999999999999", "9000T"}) {
    EXPECT_EQ(ParseByteSize(text), std::nullopt) << text;
  }
}

TEST(ByteSizeTest, FormatsFourDigits) {
  EXPECT_EQ(FormatByteSize(1023), "1023 B");
  EXPECT_EQ(FormatByteSize(1536), "1.5 KiB");
  EXPECT_EQ(FormatByteSize(8'000'000), "7.629 MiB");
}

}  // namespace
}  // namespace libacc
