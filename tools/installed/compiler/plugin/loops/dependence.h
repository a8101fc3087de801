// Decides whether two iterations of a loop can touch the same bytes. Pure.
//
// Each loop of a nest has a *counter*, which runs from 0 to its trip count less
// one. An address is a polynomial in counters and other symbols: that of
// a[j * m + i] is a + 8 m j + 8 i.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_DEPENDENCE_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_DEPENDENCE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "tools/installed/compiler/plugin/loops/polynomial.h"

namespace libacc::plugin {

struct Symbol {
  enum class Kind : uint8_t {
    kValue,
    kPointer,
    // Of a Fortran array. Since subscripts stay within their bounds, two
    // elements differ if the factors of one stride do.
    kStride,
    kCounter,
  };

  Kind kind = Kind::kValue;
  // Of the loop in which it changes: 1 for the outermost, and 0 for none.
  int depth = 0;
  // Whether code ahead of the nest can compute it.
  bool is_computable = true;
  // A later dimension's stride has a greater number.
  int dimension = 0;
  // A counter's trip count, if that is the same throughout the nest.
  std::optional<Polynomial> count = {};
};

// Indexed by SymbolId.
using Symbols = std::vector<Symbol>;

struct Access {
  Polynomial address;
  int64_t size = 0;
};

// The values start + step[0] x[0] + step[1] x[1] ..., for 0 <= x[k] < count[k].
struct Interval {
  struct Term {
    Polynomial step;
    Polynomial count;
    bool operator==(const Term&) const = default;
  };

  Polynomial start;
  std::vector<Term> terms = {};
  bool operator==(const Interval&) const = default;
};

// Something that only the running program can tell.
struct Condition {
  enum class Kind : uint8_t {
    // All of `gap` is at most -size, or all is at least size.
    kApart,
    // The same, or else gap.start is 0.
    kApartOrInPlace,
    // No value of `gap` has a magnitude above |stride| - size.
    kWithinStride,
  };

  Kind kind = Kind::kApart;
  Interval gap;
  int64_t size = 0;
  Polynomial stride = {};
  bool operator==(const Condition&) const = default;
};

// The conditions under which `a` in one iteration of the loop at `depth` shares
// no byte with `b` in another. An empty list is a proof; nothing means that
// they may. Both lie in that loop. An access that is a write must also be
// tested against itself.
std::optional<std::vector<Condition>> TestDependence(const Symbols& symbols,
                                                     const Access& a,
                                                     const Access& b,
                                                     int depth);

// The counter that moves the access in the smallest steps, if any moves it.
std::optional<SymbolId> FastestCounter(const Symbols& symbols,
                                       const Access& access);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_DEPENDENCE_H_
