// What the threads of one launch, and of one block, have in common.

#ifndef TESTS_STAND_IN_PTX_LAUNCH_H_
#define TESTS_STAND_IN_PTX_LAUNCH_H_

#include <cuda.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace libacc::stand_in::ptx {

class Program;
struct Function;

inline constexpr uint32_t kWarpSize = 32;

using Dimensions = std::array<uint32_t, 3>;

inline uint64_t Volume(const Dimensions& size) {
  return uint64_t{size[0]} * size[1] * size[2];
}

// The position of element `index`, with x varying fastest.
inline Dimensions Coordinates(uint64_t index, const Dimensions& size) {
  return {static_cast<uint32_t>(index % size[0]),
          static_cast<uint32_t>(index / size[0] % size[1]),
          static_cast<uint32_t>(index / size[0] / size[1])};
}

struct Launch {
  Program* program = nullptr;
  Function* kernel = nullptr;
  Dimensions grid = {1, 1, 1};
  Dimensions block = {1, 1, 1};
  uint32_t dynamic_shared_bytes = 0;
  std::vector<std::byte> parameters;
  uint32_t max_resident_blocks = 1;
  uint64_t heap_bytes = 0;  // The most that one call of malloc may get.
};

// A stretch of an address space and the host memory behind it.
struct Mapping {
  uint64_t begin = 0;
  uint64_t size = 0;
  std::byte* host = nullptr;

  // Null unless the whole range is inside.
  std::byte* Reach(uint64_t address, uint64_t bytes) const {
    const uint64_t offset = address - begin;
    return offset < size && bytes <= size - offset ? host + offset : nullptr;
  }
};

struct GridState {
  const Launch& launch;
  CUresult fault = CUDA_SUCCESS;  // The first one, which ends the launch.
  uint64_t clock = 0;
  // Global memory that was used lately, to save searching the address space.
  std::array<Mapping, 64> recent = {};

  Mapping& RecentFor(uint64_t address) {
    return recent[((address >> 12) ^ (address >> 18)) % recent.size()];
  }
};

struct BlockState {
  GridState& grid;
  Dimensions id = {};
  std::vector<std::byte> shared;
  std::vector<std::byte> dynamic_shared;
};

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_LAUNCH_H_
