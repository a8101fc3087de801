#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "tools/installed/compiler/plugin/loops/dependence.h"
#include "tools/installed/compiler/plugin/loops/schedule.h"

namespace libacc::plugin {
namespace {

using Kind = Symbol::Kind;

// for (j = 0; j < m; ++j) for (i = 0; i < n; ++i), over arrays of doubles.
class DependenceTest : public testing::Test {
 protected:
  enum Verdict : uint8_t { kFree, kChecked, kDependent };
  static constexpr int kOuter = 1;
  static constexpr int kInner = 2;

  Polynomial Add(const Symbol& symbol) {
    symbols_.push_back(symbol);
    return Polynomial::Of({static_cast<SymbolId>(symbols_.size() - 1)});
  }

  static Access At(const Polynomial& array, const Polynomial& index) {
    return {array + index * 8, 8};
  }

  Verdict Judge(const Access& x, const Access& y, int depth) const {
    const auto conditions = TestDependence(symbols_, x, y, depth);
    if (!conditions) return kDependent;
    return conditions->empty() ? kFree : kChecked;
  }

  Symbols symbols_;
  const Polynomial a_ = Add({.kind = Kind::kPointer});
  const Polynomial b_ = Add({.kind = Kind::kPointer});
  const Polynomial n_ = Add({});
  const Polynomial m_ = Add({});
  const Polynomial width_ = Add({});
  const Polynomial j_ =
      Add({.kind = Kind::kCounter, .depth = kOuter, .count = m_});
  const Polynomial i_ =
      Add({.kind = Kind::kCounter, .depth = kInner, .count = n_});
  const Polynomial stride_ = Add({.kind = Kind::kStride, .dimension = 1});
  const Polynomial unknown_ = Add({.depth = kInner, .is_computable = false});
};

TEST_F(DependenceTest, OneDimension) {
  EXPECT_EQ(Judge(At(a_, i_), At(a_, i_), kInner), kFree);
  EXPECT_EQ(Judge(At(a_, i_), At(a_, i_ - 1), kInner), kDependent);
  EXPECT_EQ(Judge(At(a_, i_ * 2), At(a_, i_ * 2 + 1), kInner), kFree);
  EXPECT_EQ(Judge(At(a_, i_), At(a_, i_ + n_), kInner), kFree);
  EXPECT_EQ(Judge(At(a_, i_), At(a_, i_ + m_), kInner), kChecked);
  EXPECT_EQ(Judge(At(a_, i_), At(b_, i_ + 1), kInner), kChecked);
  EXPECT_EQ(Judge(At(a_, unknown_), At(a_, unknown_), kInner), kDependent);
}

TEST_F(DependenceTest, Rows) {
  const Access packed = At(a_, j_ * n_ + i_);
  const Access padded = At(a_, j_ * width_ + i_);
  const Access strided = At(a_, j_ * stride_ + unknown_);
  EXPECT_EQ(Judge(packed, packed, kOuter), kFree);
  EXPECT_EQ(Judge(padded, padded, kOuter), kChecked);
  EXPECT_EQ(Judge(strided, strided, kOuter), kFree);
  const Access above = At(a_, (j_ - 1) * stride_ + i_);
  EXPECT_EQ(Judge(strided, above, kOuter), kDependent);
  EXPECT_EQ(Judge(strided, above, kInner), kFree);
}

// A check that always fails would leave the inner loop on one thread too.
TEST_F(DependenceTest, ALoopOverTimeNeedsNoCheck) {
  EXPECT_EQ(Judge(At(a_, i_), At(a_, i_), kOuter), kDependent);
}

TEST_F(DependenceTest, TheFastestCounterHasTheSmallestStep) {
  EXPECT_EQ(FastestCounter(symbols_, At(a_, j_ * width_ + i_)),
            i_.Leading()[0]);
  EXPECT_EQ(FastestCounter(symbols_, At(a_, i_ * width_ + j_)),
            j_.Leading()[0]);
  EXPECT_EQ(FastestCounter(symbols_, At(a_, j_ * width_ + unknown_)),
            std::nullopt);
}

// Gives each symbol a value.
class Valuation {
 public:
  explicit Valuation(std::vector<int64_t> values)
      : values_(std::move(values)) {}

  int64_t Of(const Polynomial& polynomial) const {
    int64_t sum = 0;
    for (const auto& [monomial, product] : polynomial.terms()) {
      int64_t term = product;
      for (SymbolId id : monomial) term *= values_[id];
      sum += term;
    }
    return sum;
  }

  bool Holds(const Condition& condition) const {
    const int64_t start = Of(condition.gap.start);
    int64_t least = start;
    int64_t most = start;
    for (const auto& [step, count] : condition.gap.terms) {
      (Of(step) < 0 ? least : most) += Of(step * (count - 1));
    }
    if (condition.kind == Condition::Kind::kWithinStride) {
      return std::max(most, -least) + condition.size <=
             std::abs(Of(condition.stride));
    }
    return least >= condition.size || most <= -condition.size ||
           (condition.kind == Condition::Kind::kApartOrInPlace && start == 0);
  }

 private:
  const std::vector<int64_t> values_;
};

TEST_F(DependenceTest, NoTwoIterationsMeetWhereItSaysSo) {
  std::mt19937 random(1);
  const auto below = [&](int limit) {
    return static_cast<int64_t>(random() % limit);
  };
  const auto factor = [&] {
    return std::vector<Polynomial>{
        0, 1, 1, -1, 2, 9, n_, width_, width_ * -1}[below(9)];
  };
  int free = 0;
  for (int round = 0; round < 3000; ++round) {
    const Polynomial index = factor() * j_ + factor() * i_;
    const Access store = At(a_, index);
    const Access load =
        At(below(3) == 0 ? b_ : a_,
           (below(3) == 0 ? factor() * j_ + factor() * i_ : index) + factor());
    const int depth = 1 + static_cast<int>(below(2));
    const auto own = TestDependence(symbols_, store, store, depth);
    const auto other = TestDependence(symbols_, store, load, depth);
    if (!own || !other) continue;

    const int64_t b = 8 * below(4) * below(20);
    const int64_t n = 1 + below(4);
    const int64_t m = 1 + below(3);
    const int64_t width = below(7);
    const auto at = [&](int64_t point) {
      return Valuation({0, b, n, m, width, point / n, point % n});
    };
    const auto holds = [&](const Condition& condition) {
      return at(0).Holds(condition);
    };
    if (!std::ranges::all_of(*own, holds) ||
        !std::ranges::all_of(*other, holds))
      continue;
    ++free;
    for (int64_t x = 0; x < n * m; ++x) {
      for (int64_t y = 0; y < n * m; ++y) {
        if (x == y || (x / n == y / n) == (depth == kOuter)) continue;
        ASSERT_NE(at(x).Of(store.address), at(y).Of(store.address)) << round;
        ASSERT_NE(at(x).Of(store.address), at(y).Of(load.address)) << round;
      }
    }
  }
  EXPECT_GT(free, 500);
}

// The levels of the outermost band, and of the first at each depth within.
std::string Chosen(BandShape shape) {
  ChooseLevels(shape);
  std::string text = Describe(shape.levels);
  for (const BandShape* band = &shape; !band->inner.empty();) {
    band = band->inner.data();
    text += " / " + Describe(band->levels);
  }
  return text;
}

TEST(Schedule, GivesTheLanesToTheContiguousLoop) {
  EXPECT_EQ(Chosen({}), "gang vector");
  EXPECT_EQ(
      Chosen({.inner = {{.contiguous_here = 2, .contiguous_outside = 1}}}),
      "gang / vector");
  EXPECT_EQ(
      Chosen({.inner = {{.contiguous_here = 1, .contiguous_outside = 2}}}),
      "gang vector / seq");
  EXPECT_EQ(Chosen({.inner = {{.inner = {{.contiguous_here = 1}}}}}),
            "gang / worker / vector");
}

TEST(Schedule, LeavesShortAndIrregularLoopsInOrder) {
  EXPECT_EQ(Chosen({.inner = {{.count = 3, .contiguous_here = 1}}}),
            "gang vector / seq");
  EXPECT_EQ(Chosen({.inner = {{.is_irregular = true, .contiguous_here = 1}}}),
            "gang vector / seq");
  EXPECT_EQ(Chosen({.count = 8, .inner = {{.is_irregular = true}}}),
            "gang / vector");
}

TEST(Schedule, KeepsWhatTheProgramAsksFor) {
  EXPECT_EQ(Chosen({.inner = {{.asked = kWorker}}}), "gang / worker");
  EXPECT_EQ(Chosen({.used_by_calls = kVector}), "gang");
  EXPECT_EQ(Chosen({.possible = kGang, .inner = {{.possible = 0}}}),
            "gang / seq");
}

}  // namespace
}  // namespace libacc::plugin
