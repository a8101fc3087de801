#ifndef RUNTIME_PTX_PLACES_H_
#define RUNTIME_PTX_PLACES_H_

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>

namespace libacc::ptx {

// A set of places that a kernel reaches from its argument block. Place (s, 0)
// is what slot s points at, and (s, d + 1) is whatever a word of (s, d) points
// at. The last slot and the last depth stand for all later ones too.
class Places {
 public:
  static constexpr size_t kSlots = 256;
  static constexpr size_t kDepths = 4;

  static Places AllSlots() {
    Places places;
    places.at_depth_[0].set();
    return places;
  }
  static Places Everything() { return AllSlots().AndBeyond(); }

  void AddSlot(size_t slot) { at_depth_[0].set(std::min(slot, kSlots - 1)); }

  bool HasSlot() const { return at_depth_[0].any(); }

  bool Contains(size_t slot, size_t depth) const {
    return at_depth_[std::min(depth, kDepths - 1)][std::min(slot, kSlots - 1)];
  }

  // What the words of these places point at.
  Places Pointees() const {
    Places pointees;
    for (size_t depth = 0; depth < kDepths; ++depth) {
      pointees.at_depth_[std::min(depth + 1, kDepths - 1)] |= at_depth_[depth];
    }
    return pointees;
  }

  // These places and all that can be reached from them.
  Places AndBeyond() const {
    Places all = *this;
    for (size_t depth = 1; depth < kDepths; ++depth) {
      all.at_depth_[depth] |= all.at_depth_[depth - 1];
    }
    return all;
  }

  Places& operator|=(const Places& other) {
    for (size_t depth = 0; depth < kDepths; ++depth) {
      at_depth_[depth] |= other.at_depth_[depth];
    }
    return *this;
  }
  bool operator==(const Places&) const = default;

 private:
  std::array<std::bitset<kSlots>, kDepths> at_depth_;
};

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_PLACES_H_
