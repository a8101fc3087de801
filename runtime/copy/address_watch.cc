#include "runtime/copy/address_watch.h"

namespace libacc {
namespace {

constexpr size_t kWord = sizeof(uintptr_t);

}  // namespace

void AddressWatch::Cover(DeviceRange range) {
  if (range.begin.value() < lowest_) lowest_ = range.begin.value();
  if (range.end().value() > highest_) highest_ = range.end().value();
}

bool AddressWatch::Search(HostRange arrived) {
  return is_searching() && HoldsPrivateAddress(arrived) && AssumeFound();
}

bool AddressWatch::HoldsPrivateAddress(HostRange bytes) const {
  const uintptr_t lowest = lowest_.load(std::memory_order_relaxed);
  const uintptr_t highest = highest_.load(std::memory_order_relaxed);
  for (HostAddress at = bytes.begin; at + kWord <= bytes.end();
       at = at + kWord) {
    const uintptr_t word = LoadPointer(at).value();
    if (word >= lowest && word < highest && is_private_(DeviceAddress(word))) {
      return true;
    }
  }
  return false;
}

}  // namespace libacc
