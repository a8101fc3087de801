#include "runtime/device/cuda/packet_plan.h"

#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;

constexpr ptx::PacketLayout kLayout = {16};
constexpr DeviceAddress kScratch(uintptr_t{0x1000});
constexpr uint64_t kFirstWord = 0x1000 + offsetof(ptx::Scratch, words);

// Slot 0 points at a scalar, and slot 1 at a cell. The cell's pointer leads to
// an array, but its bias makes it look like the scalar's address.
class PacketPlanTest : public testing::Test {
 protected:
  std::optional<PacketPlan> Plan(const ptx::Places& written,
                                 ptx::PacketLayout layout = kLayout) {
    arguments_ = {
        {reinterpret_cast<const std::byte*>(words_.data()), words_.size() * 8},
        2,
        temporaries_,
        relocations_,
        targets_};
    return PacketPlan::Make(arguments_, written, layout);
  }

  static ptx::Places Slot(size_t slot) {
    ptx::Places places;
    places.AddSlot(slot);
    return places;
  }

  uint64_t mask() const { return packet_.rest[0]; }
  uint64_t word(size_t index) const { return packet_.rest[1 + index]; }

  uint64_t array_ = 0;
  std::vector<uint64_t> words_ = {24, 16, 24, 7, 9};
  std::vector<Arguments::Temporary> temporaries_ = {
      {16, 8}, {24, 4}, {32, 8, HostAddress(&array_)}};
  std::vector<uint32_t> relocations_ = {0, 8, 16};
  std::vector<uint32_t> targets_ = {24, 16, 32};
  Arguments arguments_;
  Packet packet_;
};

TEST_F(PacketPlanTest, WhatIsOnlyReadStaysInThePacket) {
  const PacketPlan plan = *Plan({});
  EXPECT_THAT(plan.Write(arguments_, kScratch, packet_), ElementsAre());
  EXPECT_EQ(packet_.header.shared_words, 5);
  EXPECT_EQ(mask(), 0b111);
  EXPECT_EQ(word(3), 7);
}

TEST_F(PacketPlanTest, ConstantsHoldNoPointerToSharedMemory) {
  words_[0] = targets_[0] = 16;  // The first slot points at the cell.
  constexpr ptx::PacketLayout kWithConstant = {16, 1};
  const PacketPlan plan = *Plan({}, kWithConstant);
  EXPECT_THAT(plan.Write(arguments_, kScratch, packet_), ElementsAre(9));
  EXPECT_EQ(word(15), kFirstWord - 8);

  WriteForBlock(arguments_, kScratch, kWithConstant, packet_);
  EXPECT_EQ(packet_.header.shared_words, 0);
  EXPECT_EQ(word(15), kScratch.value() + 24);
  EXPECT_FALSE(Plan({}, {6, 1}));  // The constant takes the last free word.
}

TEST_F(PacketPlanTest, AWriteThroughABiasedCellMovesItsArray) {
  const PacketPlan plan = *Plan(Slot(1).Pointees());
  EXPECT_THAT(plan.Write(arguments_, kScratch, packet_), ElementsAre(9));
  EXPECT_EQ(mask(), 0b011);
  EXPECT_EQ(word(2), kFirstWord - 8);

  const uint64_t unchanged = 9;
  plan.StoreResults(arguments_, &unchanged);
  EXPECT_EQ(array_, 0);
  const uint64_t changed = 10;
  plan.StoreResults(arguments_, &changed);
  EXPECT_EQ(array_, 10);
}

TEST_F(PacketPlanTest, AWrittenCellTakesItsArrayAlongAndResultsComeFirst) {
  const PacketPlan plan = *Plan(Slot(1));
  EXPECT_THAT(plan.Write(arguments_, kScratch, packet_),
              ElementsAre(9, kFirstWord - 8));
  EXPECT_EQ(plan.result_words(), 1);
  EXPECT_EQ(mask(), 0b001);
  EXPECT_EQ(word(1), kFirstWord + 8);
}

TEST_F(PacketPlanTest, RefusesWhatDoesNotFit) {
  EXPECT_TRUE(Plan({}, {5}));
  EXPECT_FALSE(Plan({}, {4}));
  EXPECT_FALSE(Plan(Slot(0), {5}));
  words_.resize(20);
  temporaries_[2].size = 128;
  EXPECT_FALSE(Plan(Slot(1), {100}));
}

TEST_F(PacketPlanTest, SuitsOtherValuesButNoOtherLayout) {
  const PacketPlan plan = *Plan({});
  words_[3] = 8;
  temporaries_[2].result = HostAddress(this);
  EXPECT_TRUE(plan.Suits(arguments_));
  for (uint32_t* part : {&targets_[2], &relocations_[2], &temporaries_[1].size,
                         &temporaries_[1].offset}) {
    ++*part;
    EXPECT_FALSE(plan.Suits(arguments_));
    --*part;
  }
  temporaries_[2].result = {};
  EXPECT_FALSE(plan.Suits(arguments_));
}

TEST_F(PacketPlanTest, RefusesACycle) {
  targets_[2] = 16;
  EXPECT_FALSE(Plan({}));
}

TEST_F(PacketPlanTest, FormulasLoadThroughRelocatedWords) {
  Plan({});
  const uint64_t scalar = *LoadArgument(arguments_, kNominalBlock, 8);
  EXPECT_EQ(LoadArgument(arguments_, scalar, 4), 7);
  EXPECT_EQ(LoadArgument(arguments_, scalar + 12, 8), std::nullopt);
  EXPECT_EQ(LoadArgument(arguments_, 24, 4), std::nullopt);
}

}  // namespace
}  // namespace libacc
