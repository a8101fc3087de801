#include "runtime/fortran/argument.h"

#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace libacc {
namespace {

using ::testing::HasSubstr;

char storage[4096];
char* const kFirst = storage + 1024;

// Elements of 8 bytes, with an extent and a stride for each dimension.
FortranArgument Section(const std::vector<std::pair<int, int>>& dimensions,
                        void* data = kFirst) {
  CFI_CDESC_T(ACCX_MAX_RANK) descriptor{.base_addr = data, .elem_len = 8};
  for (const auto& [extent, stride] : dimensions) {
    descriptor.dim[descriptor.rank++] = {0, extent, stride};
  }
  return FortranArgument::FromC(reinterpret_cast<CFI_cdesc_t*>(&descriptor));
}

TEST(FortranArgumentTest, AScalarIsOneElement) {
  EXPECT_EQ(Section({}).Bytes(), 8);
  EXPECT_TRUE(Section({}).CheckContiguous().ok());
}

TEST(FortranArgumentTest, TheStrideOfASingleIndexDoesNotMatter) {
  EXPECT_TRUE(Section({{4, 8}, {1, 800}, {3, 32}}).CheckContiguous().ok());
}

TEST(FortranArgumentTest, NamesTheDimensionWithGaps) {
  EXPECT_THAT(
      std::string(Section({{4, 8}, {3, 80}}).CheckContiguous().message()),
      HasSubstr("dimension 2 lie 80 bytes apart, not 32"));
  EXPECT_FALSE(Section({{4, -8}}).CheckContiguous().ok());
}

TEST(FortranArgumentTest, AnUnallocatedArrayIsEmptyWhateverItsBounds) {
  EXPECT_EQ(Section({{12345, 3}}, nullptr).Bytes(), 0);
  EXPECT_EQ(FortranArgument::FromC(nullptr).Bytes(), 0);
}

TEST(FortranArgumentTest, NegativeExtentsAreEmpty) {
  EXPECT_EQ(Section({{-2, 8}, {-2, 80}}).Bytes(), 0);
  EXPECT_FALSE(Section({{-1, 8}, {3, 80}}).may_be_assumed_size());
  EXPECT_TRUE(Section({{3, 8}, {-1, 24}}).may_be_assumed_size());
}

TEST(FortranArgumentTest, TheHullFollowsNegativeStrides) {
  const auto [begin, bytes] = Section({{3, -16}, {2, 100}}).Enclose();
  EXPECT_EQ(begin, kFirst - 32);
  EXPECT_EQ(bytes, 32 + 100 + 8);
}

TEST(FortranArgumentTest, ReadsGfortransDescriptor) {
  const GfortranDescriptor descriptor{.data = kFirst,
                                      .element_size = 4,
                                      .rank = 2,
                                      .span = 12,
                                      .dimensions = {{1, -1, 1}, {5, 2, 3}}};
  EXPECT_EQ(FortranArgument::FromContiguous(descriptor).Enclose().bytes, 24);
  EXPECT_EQ(FortranArgument::FromStrided(descriptor, 8, 12).Enclose().bytes,
            2 * 12 + 60 + 8);
}

}  // namespace
}  // namespace libacc
