#include "runtime/gcc/image.h"

#include <array>
#include <cstdint>
#include <vector>

#include "gtest/gtest.h"
#include "runtime/gcc/constructors.h"

namespace libacc::gcc {
namespace {

using Words = std::vector<uintptr_t>;

template <typename T>
uintptr_t Word(T* pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

void FirstKernel(void* /*arguments*/) {}
void SecondKernel(void* arguments) { *static_cast<int*>(arguments) = 1; }

// The tables word by word, so that they share no declaration with the decoder.
class ImageTest : public testing::Test {
 protected:
  Words TargetTable(int release) const {
    constexpr uintptr_t kTargetUsed = 0x200;
    constexpr uintptr_t kIndirectFunctions = uintptr_t{7} << 32;
    Words table = {Word(objects_.data()), 2, Word(names_.data()), 2,
                   Word(records_.data()), 2};
    if (release >= 13) table.insert(table.begin(), kTargetUsed);
    if (release >= 14) table.back() |= kIndirectFunctions;
    return table;
  }

  Words HostTable(int release) const {
    Words table = {Word(functions_.data()), Word(functions_.data() + 2),
                   Word(variables_.data()), Word(variables_.data() + 4)};
    if (release >= 14) table.resize(6);
    return table;
  }

  absl::StatusOr<Image> Decode(unsigned version, int release) const {
    return DecodeImage(version, HostTable(release).data(),
                       TargetTable(release).data());
  }

  std::array<double, 3> global_ = {};
  int linked_ = 0;
  Words functions_ = {Word(FirstKernel), Word(SecondKernel)};
  Words variables_ = {Word(&global_), 24, Word(&linked_),
                      4 | uintptr_t{1} << 63};
  Words objects_ = {Word("main"), 5, Word("library"), 8};
  Words names_ = {Word("global"), Word("linked$linkptr")};
  Words records_ = {Word("f$0"), 0x20'0001'0000, Word("f$1"), 0x80'0004'0009};
};

TEST_F(ImageTest, DecodesTheLayoutOfEachRelease) {
  for (const auto& [release, version] :
       {std::pair(12, 0x10001), {13, 0x20001}, {14, 0x30001}, {15, 0x30001}}) {
    SCOPED_TRACE(release);
    const absl::StatusOr<Image> image = Decode(version, release);
    ASSERT_TRUE(image.ok()) << image.status();
    EXPECT_EQ(image->ptx, (std::vector<std::string_view>{"main", "library"}));

    ASSERT_EQ(image->functions.size(), 2U);
    EXPECT_EQ(image->functions[0].host, &FirstKernel);
    EXPECT_EQ(image->functions[0].geometry, (Geometry{0, 1, 32}));
    EXPECT_EQ(image->functions[1].host, &SecondKernel);
    EXPECT_EQ(image->functions[1].name, "f$1");
    EXPECT_EQ(image->functions[1].geometry, (Geometry{9, 4, 128}));

    ASSERT_EQ(image->variables.size(), 2U);
    EXPECT_EQ(image->variables[0].name, "global");
    EXPECT_EQ(image->variables[0].host.begin.pointer(), &global_);
    EXPECT_EQ(image->variables[0].host.size, 24U);
    EXPECT_FALSE(image->variables[0].is_link);
    EXPECT_EQ(image->variables[1].host.size, 4U);
    EXPECT_TRUE(image->variables[1].is_link);
  }
}

TEST_F(ImageTest, RefusesAnUnknownVersionUnread) {
  for (const unsigned version : {0x0U, 0x1U, 0x10002U, 0x40001U, 0xffffffffU}) {
    EXPECT_TRUE(
        absl::IsUnimplemented(DecodeImage(version, nullptr, nullptr).status()));
  }
}

TEST_F(ImageTest, RefusesTablesThatDisagree) {
  for (const int count_index : {3, 5}) {
    Words target = TargetTable(12);
    target[count_index] = 1;
    EXPECT_TRUE(absl::IsInvalidArgument(
        DecodeImage(0x10001, HostTable(12).data(), target.data()).status()));
  }
}

TEST_F(ImageTest, TellsTheOwnerByTheLaunchSizes) {
  EXPECT_EQ(OwnerOf(*Decode(0x10001, 12)), Owner::kOpenAcc);
  records_[1] = records_[3] = 0;
  EXPECT_EQ(OwnerOf(*Decode(0x10001, 12)), Owner::kOpenMp);
  EXPECT_EQ(OwnerOf(Image()), Owner::kEither);
}

// From an executable of GCC 12, with the tables moved inside the function.
constexpr std::array<uint8_t, 42> kConstructor = {
    0x55, 0x48, 0x89, 0xe5, 0x48, 0x8d, 0x05, 0x09, 0x00, 0x00, 0x00,
    0x48, 0x89, 0xc1, 0xba, 0x05, 0x00, 0x00, 0x00, 0x48, 0x8d, 0x05,
    0xf0, 0xff, 0xff, 0xff, 0x48, 0x89, 0xc6, 0xbf, 0x01, 0x00, 0x01,
    0x00, 0xe8, 0x2d, 0xfe, 0xff, 0xff, 0x90, 0x5d, 0xc3};

TEST(ConstructorTest, ReadsTheArguments) {
  const std::optional<Registration> found =
      ReadConstructor(kConstructor.data());
  ASSERT_TRUE(found.has_value());
  EXPECT_EQ(found->version, 0x10001U);
  EXPECT_EQ(found->host_table, &kConstructor[10]);
  EXPECT_EQ(found->target_type, 5);
  EXPECT_EQ(found->target_table, &kConstructor[20]);
}

TEST(ConstructorTest, ReadsTheOrderOfGcc15) {
  constexpr std::array<uint8_t, 42> kCode = {
      0x55, 0x48, 0x89, 0xe5, 0x48, 0x8d, 0x15, 0x09, 0x00, 0x00, 0x00,
      0x48, 0x8d, 0x05, 0xf8, 0xff, 0xff, 0xff, 0x48, 0x89, 0xd1, 0xba,
      0x05, 0x00, 0x00, 0x00, 0x48, 0x89, 0xc6, 0xbf, 0x01, 0x00, 0x03,
      0x00, 0xe8, 0x90, 0xfc, 0xff, 0xff, 0x90, 0x5d, 0xc3};
  const std::optional<Registration> found = ReadConstructor(kCode.data());
  ASSERT_TRUE(found.has_value());
  EXPECT_EQ(found->version, 0x30001U);
  EXPECT_EQ(found->host_table, &kCode[10]);
  EXPECT_EQ(found->target_type, 5);
  EXPECT_EQ(found->target_table, &kCode[20]);
}

TEST(ConstructorTest, ReadsCodeThatIsNotPositionIndependent) {
  constexpr std::array<uint8_t, 32> kCode = {
      0x55, 0x48, 0x89, 0xe5, 0xb9, 0x00, 0x20, 0x40, 0x00, 0xba, 0x05,
      0x00, 0x00, 0x00, 0xbe, 0x00, 0x30, 0x40, 0x00, 0xbf, 0x01, 0x00,
      0x01, 0x00, 0xe8, 0x90, 0xfc, 0xff, 0xff, 0x90, 0x5d, 0xc3};
  const std::optional<Registration> found = ReadConstructor(kCode.data());
  ASSERT_TRUE(found.has_value());
  EXPECT_EQ(HostAddress(found->host_table).value(), 0x403000U);
  EXPECT_EQ(HostAddress(found->target_table).value(), 0x402000U);
}

TEST(ConstructorTest, TakesNoOtherFunctionForIt) {
  for (const size_t opcode : {0, 5, 13, 14, 20, 28, 29, 34, 39, 41}) {
    std::array<uint8_t, 42> other = kConstructor;
    other[opcode] ^= 1;
    EXPECT_FALSE(ReadConstructor(other.data()).has_value()) << opcode;
  }
  EXPECT_FALSE(FindRegistration(&kConstructor).has_value());
}

}  // namespace
}  // namespace libacc::gcc
