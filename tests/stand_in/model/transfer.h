// Copies of up to three dimensions: what is refused, and moving the bytes.

#ifndef TESTS_STAND_IN_MODEL_TRANSFER_H_
#define TESTS_STAND_IN_MODEL_TRANSFER_H_

#include <cuda.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "tests/stand_in/model/address_space.h"

namespace libacc::stand_in {

inline constexpr uint64_t kMaxPitch = (uint64_t{1} << 31) - 1;
// What cuMemAllocPitch rounds a row up to.
inline constexpr uint64_t kPitchAlignment = 512;

struct Extent {
  uint64_t width = 0;  // Bytes.
  uint64_t height = 1;
  uint64_t depth = 1;

  uint64_t bytes() const { return width * height * depth; }
};

// One side of a copy, as the caller described it.
struct Endpoint {
  CUmemorytype type = CU_MEMORYTYPE_UNIFIED;
  uint64_t origin = 0;
  uint64_t offset = 0;  // From the origin to the first byte.
  uint64_t pitch = 0;
  uint64_t slice_pitch = 0;
};

enum class Location { kDevice, kPinned, kPageable };

class Transfer {
 public:
  // Returns nothing if the driver refuses the copy, whose extent is not empty.
  static std::optional<Transfer> Plan(const AddressSpace& memory, Endpoint to,
                                      Endpoint from, Extent extent);

  Location to() const { return to_.location; }
  Location from() const { return from_.location; }

  // Reads a source in host memory now rather than in Run.
  void CaptureSource();

  // Fails if either side has been freed since the copy was planned.
  CUresult Run(const AddressSpace& memory) const;

 private:
  struct Side {
    Location location;
    uint64_t first;
    uint64_t span;  // From the first byte to just after the last.
    uint64_t pitch;
    uint64_t slice_pitch;
  };

  Transfer(Side to, Side from, Extent extent)
      : to_(to), from_(from), extent_(extent) {}

  static std::optional<Side> Locate(const AddressSpace& memory,
                                    const Endpoint& endpoint, Extent extent);
  // A null allocation stands for host memory that needs none.
  static void CopyRows(const Side& to, Allocation* to_allocation,
                       const Side& from, Allocation* from_allocation,
                       Extent extent);

  Side to_;
  Side from_;
  Extent extent_;
  std::shared_ptr<std::vector<std::byte>> captured_;
};

}  // namespace libacc::stand_in

#endif  // TESTS_STAND_IN_MODEL_TRANSFER_H_
