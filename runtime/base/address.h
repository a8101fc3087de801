// Addresses and ranges, typed by the memory that they lie in, so that the
// compiler refuses a host address where a device address belongs.

#ifndef RUNTIME_BASE_ADDRESS_H_
#define RUNTIME_BASE_ADDRESS_H_

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

namespace libacc {

// Arithmetic wraps, as it must for a biased address that lies outside its
// array.
template <typename Space>
class Address {
 public:
  constexpr Address() = default;
  constexpr explicit Address(uintptr_t value) : value_(value) {}
  explicit Address(const void* pointer)
      : value_(reinterpret_cast<uintptr_t>(pointer)) {}

  constexpr uintptr_t value() const { return value_; }
  void* pointer() const { return reinterpret_cast<void*>(value_); }
  constexpr explicit operator bool() const { return value_ != 0; }

  constexpr Address operator+(uintptr_t bytes) const {
    return Address(value_ + bytes);
  }
  constexpr Address operator-(uintptr_t bytes) const {
    return Address(value_ - bytes);
  }
  constexpr size_t operator-(Address other) const {
    return value_ - other.value_;
  }
  constexpr auto operator<=>(const Address&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, Address address) {
    return Hash::combine(std::move(hash), address.value_);
  }

 private:
  uintptr_t value_ = 0;
};

// The bytes [begin, begin + size). Entry points refuse a range that wraps.
template <typename Space>
struct Range {
  Address<Space> begin;
  size_t size = 0;

  static constexpr Range Between(Address<Space> begin, Address<Space> end) {
    return {begin, end - begin};
  }

  constexpr Address<Space> end() const { return begin + size; }
  constexpr bool empty() const { return size == 0; }
  constexpr bool wraps() const { return end() < begin; }

  constexpr bool Contains(Address<Space> address) const {
    return address - begin < size;
  }
  constexpr bool Contains(Range other) const {
    const size_t offset = other.begin - begin;
    return offset <= size && other.size <= size - offset;
  }
  constexpr bool Overlaps(Range other) const {
    return std::max(begin, other.begin) < std::min(end(), other.end());
  }
  // The smallest range that contains both.
  constexpr Range Hull(Range other) const {
    return Between(std::min(begin, other.begin), std::max(end(), other.end()));
  }
  // Requires Overlaps(other).
  constexpr Range Intersection(Range other) const {
    return Between(std::max(begin, other.begin), std::min(end(), other.end()));
  }
  constexpr bool operator==(const Range&) const = default;
};

struct HostSpace;
struct DeviceSpace;
using HostAddress = Address<HostSpace>;
using DeviceAddress = Address<DeviceSpace>;
using HostRange = Range<HostSpace>;
using DeviceRange = Range<DeviceSpace>;

// The address that a host pointer holds.
inline HostAddress LoadPointer(HostAddress pointer) {
  uintptr_t value = 0;
  std::memcpy(&value, pointer.pointer(), sizeof value);
  return HostAddress(value);
}

enum class Direction : uint8_t { kToDevice, kToHost, kWithinDevice };

// `alignment` is a power of two.
constexpr size_t RoundUp(size_t bytes, size_t alignment) {
  return (bytes + alignment - 1) & ~(alignment - 1);
}

constexpr size_t DivideUp(size_t a, size_t b) { return (a + b - 1) / b; }

// "0x1000"
std::string ToString(HostAddress address);
std::string ToString(DeviceAddress address);
// "[0x1000, 0x1040) (64 bytes)"
std::string ToString(HostRange range);
std::string ToString(DeviceRange range);

}  // namespace libacc

#endif  // RUNTIME_BASE_ADDRESS_H_
