#include "runtime/facts/decoder.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/facts/implicit.h"
#include "runtime/facts/known_site.h"
#include "runtime/facts/site_builder.h"

namespace libacc::facts {
namespace {

using ::testing::HasSubstr;

constexpr int kReadOnly = accx_item_implicit | accx_item_unwritten;

HostRange RangeOf(const void* data, size_t bytes) {
  return {HostAddress(data), bytes};
}

class DecoderTest : public ::testing::Test {
 protected:
  absl::Status Try(const SiteBuilder& builder) {
    return Decode(*builder.site(), builder.names(), builder.values(), clauses_);
  }
  void Settle(const SiteBuilder& builder, HostRange present = {}) {
    ASSERT_EQ(Try(builder), absl::OkStatus());
    SettleImplicit(clauses_,
                   [&](HostRange range) { return present.Contains(range); });
  }

  Clauses clauses_;
  double a_[100] = {};
};

TEST_F(DecoderTest, ReversedArrayIsItsHullWithNoGaps) {
  Settle(SiteBuilder(accx_site_data)
             .Add({"a(10:1:-1)", accx_item_copy, 1}, {&a_[9], 8, 10, -8}));
  ASSERT_EQ(clauses_.data.size(), 1);
  EXPECT_EQ(clauses_.data[0].range, RangeOf(a_, 80));
  EXPECT_EQ(clauses_.data[0].elements, nullptr);
}

TEST_F(DecoderTest, GapsAscendFromTheStartOfTheHull) {
  Settle(SiteBuilder(accx_site_update)
             .Add({"a", accx_item_self, 1}, {&a_[20], 8, 3, -80}));
  ASSERT_EQ(clauses_.updates.size(), 1);
  EXPECT_EQ(clauses_.updates[0].range, RangeOf(a_, 168));
  EXPECT_EQ(clauses_.updates[0].shape->dimensions[0].to_stride, 80);
}

TEST_F(DecoderTest, NullDataMayHaveAnyShapeAndKeepsItsPointer) {
  Settle(SiteBuilder(accx_site_enter_data)
             .Add({"t%a", accx_item_copyin, 1, accx_item_has_pointer},
                  {0, -1, -7, 3, a_, 64})
             .Add({"b", accx_item_create}, {&a_[50], 8}));
  ASSERT_EQ(clauses_.data.size(), 1);
  EXPECT_EQ(clauses_.data[0].range, RangeOf(&a_[50], 8));
  ASSERT_EQ(clauses_.pointers.size(), 1);
  EXPECT_TRUE(clauses_.pointers[0].describes_nothing);
}

TEST_F(DecoderTest, RowsComeWithTheirPointersAndNullRowsAreSkipped) {
  double* rows[3] = {&a_[0], nullptr, &a_[50]};
  Settle(SiteBuilder(accx_site_data)
             .Add({"rows[0:3][2:4]", accx_item_copyout, 2, 0, 0b01},
                  {rows, 8, 3, 8, 16, 4, 8}));
  ASSERT_EQ(clauses_.data.size(), 3);
  EXPECT_EQ(clauses_.data[0].action, Action::kCopyIn);
  EXPECT_EQ(clauses_.data[2].range, RangeOf(&a_[52], 32));
  ASSERT_EQ(clauses_.pointers.size(), 2);
  EXPECT_EQ(clauses_.pointers[1].pointer, RangeOf(&rows[2], 8));
  EXPECT_EQ(clauses_.pointers[1].bias, 16);
}

TEST_F(DecoderTest, BadValuesAreRefusedByName) {
  const auto message = [&](accx_item item, intptr_t count, intptr_t stride) {
    return std::string(
        Try(SiteBuilder(accx_site_data).Add(item, {a_, 8, count, stride}))
            .message());
  };
  EXPECT_THAT(message({"a[0:n]", accx_item_copy, 1}, -3, 8),
              HasSubstr("a[0:n]: the length is negative"));
  EXPECT_THAT(message({"a", accx_item_copy, 1}, INTPTR_MAX, 8),
              HasSubstr("overflows"));
  EXPECT_THAT(message({"a", accx_item_copy, 1, accx_item_unsized}, 1, 8),
              HasSubstr("assumed-size"));
  EXPECT_THAT(message({"a", accx_item_self, 1}, 1, 8),
              HasSubstr("does not take"));
}

TEST_F(DecoderTest, OnTheHostOnlyScratchIsRead) {
  void* cell = nullptr;
  Settle(SiteBuilder(accx_site_parallel)
             .Add({"if", accx_item_on_host}, {1})
             .Add({"a", accx_item_copy, 1}, {1, -1, -1, -1})
             .Add({"t", accx_item_lane_scratch}, {&cell, 24}));
  EXPECT_TRUE(clauses_.data.empty());
  ASSERT_EQ(clauses_.scratch.size(), 1);
  EXPECT_EQ(clauses_.scratch[0].bytes, 24);
}

TEST_F(DecoderTest, UnwrittenImplicitDataIsNotCopiedBack) {
  double* cell = a_;
  Settle(SiteBuilder(accx_site_parallel)
             .Add({"a", accx_item_copy, 0, kReadOnly}, {a_, 800})
             .Add({"a", accx_item_translate, 0, kReadOnly}, {&cell, a_}));
  EXPECT_EQ(clauses_.data[0].action, Action::kCopyIn);
}

TEST_F(DecoderTest, DataThatAnotherNameWritesIsCopiedBack) {
  double* cells[2] = {a_, &a_[5]};
  Settle(SiteBuilder(accx_site_parallel)
             .Add({"a", accx_item_copy, 0, kReadOnly}, {a_, 800})
             .Add({"a", accx_item_translate, 0, kReadOnly}, {&cells[0], a_})
             .Add({"p", accx_item_translate}, {&cells[1], &a_[5]}));
  EXPECT_EQ(clauses_.data[0].action, Action::kCopy);
  EXPECT_FALSE(clauses_.data[0].is_unwritten);
}

TEST_F(DecoderTest, ImplicitPointerIsReadOnlyIfItWillBePresent) {
  double* pointers[3] = {a_, nullptr, &a_[99]};
  const accx_item attach = {"s.p", accx_item_attach, 0, accx_item_implicit};
  Settle(SiteBuilder(accx_site_parallel)
             .Add({"s", accx_item_copy, 0, accx_item_implicit}, {pointers, 24})
             .Add(attach, {16, 8})
             .Add(attach, {&pointers[0], 8})
             .Add(attach, {&pointers[1], 8})
             .Add(attach, {&pointers[2], 8}),
         RangeOf(a_, 80));
  ASSERT_EQ(clauses_.pointers.size(), 1);
  EXPECT_EQ(clauses_.pointers[0].pointer, RangeOf(pointers, 8));
}

TEST_F(DecoderTest, PresentPointerMayBeThereItself) {
  double* pointer = a_;
  constexpr int kFlags = accx_item_is_pointer | accx_item_has_pointer;
  Settle(SiteBuilder(accx_site_data)
             .Add({"p", accx_item_present, 0, kFlags}, {a_, 1, &pointer, 8}),
         RangeOf(&pointer, 8));
  EXPECT_EQ(clauses_.data[0].range, RangeOf(&pointer, 8));
}

TEST(KnownSiteTest, NamesOutliveTheSite) {
  const KnownSite* known = nullptr;
  {
    std::string name = "a name that is too long to lie in the string itself";
    SiteBuilder builder(accx_site_kernels);
    builder.Add({name.c_str(), accx_item_copy}, {0, 0});
    known = &InternSite(*builder.site());
    EXPECT_EQ(&InternSite(*builder.site()), known);
    name.assign(name.size(), 'x');
  }
  EXPECT_THAT(known->names[0], HasSubstr("a name"));
  EXPECT_STREQ(known->end.name, "end of kernels");
}

}  // namespace
}  // namespace libacc::facts
