#include "runtime/copy/address_watch.h"

namespace libacc {
namespace {

constexpr size_t kWord = sizeof(uintptr_t);

// A quick test of two words at a time, by their upper halves.
bool MayHoldAddress(HostRange bytes, uintptr_t lowest, uintptr_t highest) {
  using Halves __attribute__((vector_size(16), aligned(1), may_alias)) =
      int32_t;
  if (bytes.size < 4 * kWord) return true;
  const auto below = static_cast<int32_t>((lowest >> 32) - 1);
  const auto above = static_cast<int32_t>((highest >> 32) + 1);
  Halves hits = {};
  const auto test = [&](HostAddress at) {
    const Halves halves = *static_cast<const Halves*>(at.pointer());
    hits |= (halves > below) & (halves < above);
  };
  const HostAddress last = bytes.end() - sizeof hits;
  for (HostAddress at = bytes.begin; at < last; at = at + sizeof hits) test(at);
  test(last);
  return (hits[1] | hits[3]) != 0;
}

}  // namespace

void AddressWatch::Cover(DeviceRange range) {
  if (range.begin.value() < lowest_) lowest_ = range.begin.value();
  if (range.end().value() > highest_) highest_ = range.end().value();
}

bool AddressWatch::Search(HostRange arrived) {
  if (arrived.size < kWord || has_found()) return false;
  const size_t size = arrived.size - arrived.size % kWord;
  const size_t head = size > kMostSearched ? kMostSearched / 2 : size;
  const bool is_found =
      HoldsPrivateAddress({arrived.begin, head}) ||
      (head < size &&
       HoldsPrivateAddress({arrived.begin + (size - head), head}));
  return is_found && !has_found_.exchange(true);
}

bool AddressWatch::HoldsPrivateAddress(HostRange bytes) const {
  const uintptr_t lowest = lowest_.load(std::memory_order_relaxed);
  const uintptr_t highest = highest_.load(std::memory_order_relaxed);
  if (lowest > highest || !MayHoldAddress(bytes, lowest, highest)) return false;
  for (HostAddress at = bytes.begin; at < bytes.end(); at = at + kWord) {
    const uintptr_t word = LoadPointer(at).value();
    if (word >= lowest && word < highest && is_private_(DeviceAddress(word))) {
      return true;
    }
  }
  return false;
}

}  // namespace libacc
