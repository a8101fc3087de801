#include "tools/installed/compiler/plugin/loops/dependence.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

namespace libacc::plugin {
namespace {

using Conditions = std::vector<Condition>;
using Kind = Symbol::Kind;

// Accesses that are this many steps apart may well be different rows. Closer
// ones are neighbours, and a check at run time would only ever fail.
constexpr int64_t kFarSteps = 8;

// A guess at how steps compare. A wrong one only makes a test fail.
auto Rank(const Symbols& symbols, const Polynomial& step) {
  const Monomial leading = step.Leading();
  int64_t dimension = 0;
  for (SymbolId id : leading) dimension += symbols[id].dimension;
  return std::tuple(leading.size(), dimension,
                    std::abs(step.CoefficientOf(leading)));
}

struct Linear {
  Polynomial rest;
  std::map<SymbolId, Polynomial> steps;  // By counter.
};

// Takes out the counters at `depth` and below. Nothing if anything else changes
// there, or if two counters are multiplied.
std::optional<Linear> Linearize(const Symbols& symbols, const Polynomial& value,
                                int depth) {
  Linear linear;
  for (const auto& [monomial, coefficient] : value.terms()) {
    Monomial fixed;
    std::optional<SymbolId> counter;
    for (SymbolId id : monomial) {
      if (symbols[id].depth < depth) {
        fixed.push_back(id);
      } else if (counter || symbols[id].kind != Kind::kCounter) {
        return std::nullopt;
      } else {
        counter = id;
      }
    }
    Polynomial& sum = counter ? linear.steps[*counter] : linear.rest;
    sum = sum + Polynomial::Of(fixed, coefficient);
  }
  return linear;
}

// Less the multiple of `step` that leaves the least.
Polynomial Remainder(const Polynomial& value, const Polynomial& step) {
  const Monomial leading = step.Leading();
  const int64_t unit = step.CoefficientOf(leading);
  const int64_t amount = value.CoefficientOf(leading);
  const int64_t half = (std::abs(unit) - 1) / 2;
  return value - step * ((amount + (amount < 0 ? -half : half)) / unit);
}

// Compares two addresses, or their subscripts in one dimension.
class PairTest {
 public:
  PairTest(const Symbols& symbols, const Linear& a, const Linear& b,
           int64_t size, int depth)
      : symbols_(symbols), size_(size), depth_(depth), gap_(a.rest - b.rest) {
    for (const auto& [counter, step] : a.steps) Add(counter, step, 1);
    for (const auto& [counter, step] : b.steps) Add(counter, step, -1);
  }

  std::optional<Conditions> Run() const {
    const std::optional<Condition> apart = Apart();
    if (NeverAligned() || (apart && Holds(*apart) == true)) return Conditions();
    if (MoveTogether() &&
        (gap_.is_zero() || Rank(symbols_, gap_) != Rank(symbols_, step_))) {
      if (auto conditions = ForRunTime(Separate())) return conditions;
    }
    if (!apart || AreNeighbours()) return std::nullopt;
    return ForRunTime(Conditions{*apart});
  }

 private:
  // One counter's share of the distance from `b` to `a`.
  struct Move {
    SymbolId counter;
    Polynomial step;
    int sign;
  };

  bool IsTested(const Move& move) const {
    return symbols_[move.counter].depth == depth_;
  }

  void Add(SymbolId counter, const Polynomial& step, int sign) {
    moves_.push_back({counter, step, sign});
    if (IsTested(moves_.back())) (sign > 0 ? step_ : other_step_) = step;
  }

  bool MoveTogether() const { return !step_.is_zero() && step_ == other_step_; }

  // The GCD test: a[2 * i] never meets a[2 * i + 1].
  bool NeverAligned() const {
    int64_t divisor = 0;
    const auto include = [&](const Polynomial& value) {
      for (const auto& [monomial, coefficient] : value.terms()) {
        divisor = std::gcd(divisor, coefficient);
      }
    };
    const int64_t offset = gap_.CoefficientOf({});
    include(gap_ - offset);
    for (const Move& move : moves_) include(move.step);
    if (divisor == 0) return std::abs(offset) >= size_;
    const int64_t nearest = std::abs(offset % divisor);
    return nearest >= size_ && divisor - nearest >= size_;
  }

  bool AreNeighbours() const {
    if (!MoveTogether()) return false;
    const Monomial leading = step_.Leading();
    return gap_.is_zero() ||
           (gap_.Leading() == leading &&
            std::abs(gap_.CoefficientOf(leading) /
                     step_.CoefficientOf(leading)) < kFarSteps);
  }

  template <typename Filter>
  std::optional<Interval> Sweep(Polynomial start, Filter includes) const {
    Interval interval{std::move(start)};
    for (const Move& move : moves_) {
      if (!includes(move)) continue;
      const std::optional<Polynomial>& count = symbols_[move.counter].count;
      if (!count) return std::nullopt;
      interval.terms.push_back({move.step * move.sign, *count});
    }
    return interval;
  }

  // All that `a` touches lies to one side of all that `b` does.
  std::optional<Condition> Apart() const {
    auto gap = Sweep(gap_, [](const Move&) { return true; });
    if (!gap) return std::nullopt;
    std::map<SymbolId, Polynomial> drift;
    for (const Move& move : moves_) {
      drift[move.counter] = drift[move.counter] + move.step * move.sign;
    }
    // With no gap either, this is the test of the write against itself.
    const bool in_step = std::ranges::all_of(
        drift, [](const auto& entry) { return entry.second.is_zero(); });
    return Condition{in_step && MoveTogether() && !gap_.is_zero()
                         ? Condition::Kind::kApartOrInPlace
                         : Condition::Kind::kApart,
                     std::move(*gap), size_};
  }

  // The steps nest like the digits of a number: from the greatest down to the
  // tested loop's, each exceeds all that the smaller ones can add up to.
  std::optional<Conditions> Separate() const {
    std::vector<Polynomial> strides;
    for (const Move& move : moves_) {
      if (Rank(symbols_, move.step) > Rank(symbols_, step_) &&
          std::ranges::find(strides, move.step) == strides.end()) {
        strides.push_back(move.step);
      }
    }
    std::ranges::sort(strides, std::greater(),
                      [&](const auto& s) { return Rank(symbols_, s); });
    Conditions conditions;
    Polynomial rest = gap_;
    for (auto stride = strides.begin(); stride != strides.end(); ++stride) {
      rest = Remainder(rest, *stride);
      auto smaller = Sweep(rest, [&](const Move& move) {
        return std::find(strides.begin(), stride + 1, move.step) == stride + 1;
      });
      if (!smaller) return std::nullopt;
      conditions.push_back(
          {Condition::Kind::kWithinStride, *smaller, size_, *stride});
    }
    if (Rank(symbols_, rest) >= Rank(symbols_, step_)) return std::nullopt;
    auto smaller = Sweep(rest, [&](const Move& move) {
      return !IsTested(move) &&
             std::ranges::find(strides, move.step) == strides.end();
    });
    if (!smaller) return std::nullopt;
    conditions.push_back(
        {Condition::Kind::kWithinStride, *smaller, size_, step_});
    return conditions;
  }

  // Uses only that each loop runs at least once.
  bool IsNonNegative(const Polynomial& value) const {
    if (const auto constant = value.AsConstant()) return *constant >= 0;
    return std::ranges::any_of(moves_, [&](const Move& move) {
      const std::optional<Polynomial>& count = symbols_[move.counter].count;
      if (!count || count->AsConstant()) return false;
      const Monomial leading = count->Leading();
      const int64_t times =
          value.CoefficientOf(leading) / count->CoefficientOf(leading);
      return times > 0 &&
             (value - (*count - 1) * times).AsConstant().value_or(-1) >= 0;
    });
  }

  // Nothing if that depends on values.
  std::optional<bool> Holds(const Condition& condition) const {
    // The first iterations meet, however many there are.
    if (const auto start = condition.gap.start.AsConstant();
        condition.kind == Condition::Kind::kApart && start &&
        std::abs(*start) < condition.size) {
      return false;
    }
    Polynomial least = condition.gap.start;
    Polynomial most = least;
    for (const auto& [step, count] : condition.gap.terms) {
      if (IsNonNegative(step)) {
        most = most + step * (count - 1);
      } else if (IsNonNegative(step * -1)) {
        least = least + step * (count - 1);
      } else {
        return std::nullopt;
      }
    }
    const int64_t size = condition.size;
    if (condition.kind != Condition::Kind::kWithinStride) {
      if (IsNonNegative(least - size) || IsNonNegative(most * -1 - size)) {
        return true;
      }
      return least.AsConstant() && most.AsConstant() ? std::optional(false)
                                                     : std::nullopt;
    }
    for (const Polynomial& stride : {condition.stride, condition.stride * -1}) {
      if (IsNonNegative(stride - size - most) &&
          IsNonNegative(stride - size + least)) {
        return true;
      }
      if (IsNonNegative(stride) && (IsNonNegative(most + size - stride - 1) ||
                                    IsNonNegative(size - least - stride - 1))) {
        return false;
      }
    }
    return std::nullopt;
  }

  // Makes the condition cover all iterations of the loops further out.
  bool Widen(Condition& condition) const {
    const auto outer = Linearize(symbols_, condition.gap.start, 1);
    if (!outer) return false;
    condition.gap.start = outer->rest;
    for (const auto& [counter, step] : outer->steps) {
      const std::optional<Polynomial>& count = symbols_[counter].count;
      if (!count) return false;
      condition.gap.terms.push_back({step, *count});
      if (condition.kind == Condition::Kind::kApartOrInPlace) {
        condition.kind = Condition::Kind::kApart;
      }
    }
    return true;
  }

  bool IsComputable(const Condition& condition) const {
    const auto is_known = [&](const Polynomial& value) {
      return !value.Mentions([&](SymbolId id) {
        return symbols_[id].depth > 0 || !symbols_[id].is_computable;
      });
    };
    return is_known(condition.gap.start) && is_known(condition.stride) &&
           std::ranges::all_of(condition.gap.terms, [&](const auto& term) {
             return is_known(term.step) && is_known(term.count);
           });
  }

  // Those that are still open. Nothing if one is false, or can't be checked.
  std::optional<Conditions> ForRunTime(std::optional<Conditions> all) const {
    if (!all) return std::nullopt;
    Conditions open;
    for (Condition& condition : *all) {
      const std::optional<bool> holds = Holds(condition);
      if (holds == true) continue;
      if (holds == false || !Widen(condition) || !IsComputable(condition)) {
        return std::nullopt;
      }
      open.push_back(std::move(condition));
    }
    return open;
  }

  const Symbols& symbols_;
  const int64_t size_;
  const int depth_;
  const Polynomial gap_;
  std::vector<Move> moves_;
  Polynomial step_;  // Of the tested loop, in `a`.
  Polynomial other_step_;
};

std::optional<Conditions> TestPair(const Symbols& symbols, const Polynomial& a,
                                   const Polynomial& b, int64_t size,
                                   int depth) {
  const std::optional<Linear> first = Linearize(symbols, a, depth);
  const std::optional<Linear> second = Linearize(symbols, b, depth);
  if (!first || !second) return std::nullopt;
  return PairTest(symbols, *first, *second, size, depth).Run();
}

// The one pointer that an address starts from, if it stays the same.
std::optional<SymbolId> BaseOf(const Symbols& symbols,
                               const Polynomial& address, int depth) {
  std::optional<SymbolId> base;
  for (const auto& [monomial, coefficient] : address.terms()) {
    for (SymbolId id : monomial) {
      if (symbols[id].kind != Kind::kPointer) continue;
      if (base || symbols[id].depth >= depth) return std::nullopt;
      base = id;
    }
  }
  return base;
}

// The factor of each product of strides. That of the empty one is in bytes.
std::map<Monomial, Polynomial> Subscripts(const Symbols& symbols,
                                          const Polynomial& address) {
  std::map<Monomial, Polynomial> subscripts;
  for (const auto& [monomial, coefficient] : address.terms()) {
    Monomial strides;
    Monomial others;
    for (SymbolId id : monomial) {
      (symbols[id].kind == Kind::kStride ? strides : others).push_back(id);
    }
    Polynomial& subscript = subscripts[strides];
    subscript = subscript + Polynomial::Of(others, coefficient);
  }
  return subscripts;
}

}  // namespace

std::optional<Conditions> TestDependence(const Symbols& symbols,
                                         const Access& a, const Access& b,
                                         int depth) {
  const int64_t size = std::max(a.size, b.size);
  const std::optional<SymbolId> base = BaseOf(symbols, a.address, depth);
  if (!base || base != BaseOf(symbols, b.address, depth)) {
    return TestPair(symbols, a.address, b.address, size, depth);
  }
  auto first = Subscripts(symbols, a.address);
  auto second = Subscripts(symbols, b.address);
  for (const auto& [strides, subscript] : second) first[strides];
  std::optional<Conditions> best;
  for (const auto& [strides, subscript] : first) {
    auto conditions = TestPair(symbols, subscript, second[strides],
                               strides.empty() ? size : 1, depth);
    if (conditions && (!best || conditions->size() < best->size())) {
      best = std::move(conditions);
    }
  }
  return best;
}

std::optional<SymbolId> FastestCounter(const Symbols& symbols,
                                       const Access& access) {
  std::optional<SymbolId> fastest;
  Polynomial smallest;
  for (const auto& [monomial, coefficient] : access.address.terms()) {
    for (SymbolId id : monomial) {
      // An index that a branch or an array gives may be what moves it fastest.
      if (symbols[id].depth == 0 || symbols[id].kind == Kind::kPointer)
        continue;
      Monomial others = monomial;
      std::erase(others, id);
      const Polynomial step = Polynomial::Of(others, coefficient);
      if (!fastest || Rank(symbols, step) < Rank(symbols, smallest)) {
        fastest = id;
        smallest = step;
      }
    }
  }
  if (fastest && symbols[*fastest].kind != Kind::kCounter) return std::nullopt;
  return fastest;
}

}  // namespace libacc::plugin
