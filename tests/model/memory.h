#ifndef TESTS_MODEL_MEMORY_H_
#define TESTS_MODEL_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tests/model/program.h"
#include "tests/model/step.h"

namespace libacc::model {

// What each byte of the arena must hold, on the host and on the device. A byte
// is undefined if no rule fixes its value: it is new, or part of a device
// address, or computed from such a byte.
//
// The values are those of a runtime with no late parents. Adopting a pointer
// changes none of them: it only marks the device's bytes as not to be looked at
// there. What a directive brings back must be what it would be without that.
class Memory {
 public:
  // The arena starts as FillByte(offset, 0), with null pointers.
  Memory(uintptr_t arena, size_t size);

  // Returns the result of a kSum step, if it is defined.
  std::optional<uint64_t> Run(const Step& step, uint8_t salt);
  void SetPointer(size_t pointer, std::optional<size_t> target);

  bool IsDefinedOnHost(Range range) const;
  // Where the host's 8 bytes point, if they are defined and point at the arena.
  std::optional<size_t> Target(size_t pointer) const;

  bool IsNull(size_t pointer) const;

  // The first defined byte of `range` in which the real arena differs.
  std::optional<size_t> FindDifference(Range range) const;
  uint8_t host_byte(size_t offset) const { return host_[offset]; }
  size_t size() const { return host_.size(); }

 private:
  using Byte = uint16_t;
  // Flags beside the value.
  static constexpr Byte kUndefined = 0x100;
  static constexpr Byte kAdopted = 0x200;

  std::optional<uint64_t> Apply(const Step& step, uint8_t salt);
  // The adopted pointer that an edge of a write at `offset` would cut in two.
  Byte* AdoptedAround(size_t offset);

  Byte* At(Place place) {
    return (place.on_host() ? host_ : device_).data() + place.offset;
  }

  uintptr_t arena_;
  std::vector<Byte> host_;
  std::vector<Byte> device_;
};

}  // namespace libacc::model

#endif  // TESTS_MODEL_MEMORY_H_
