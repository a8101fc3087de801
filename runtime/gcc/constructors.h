// Finds an image before the constructor that registers it has run.
//
// GCC puts that constructor after the program's own, which may launch kernels
// and use `declare` globals. Its tables have no exported names, but it is
// always a few unoptimised instructions, and their operands are the tables.

#ifndef RUNTIME_GCC_CONSTRUCTORS_H_
#define RUNTIME_GCC_CONSTRUCTORS_H_

#include <cstdint>
#include <optional>

namespace libacc::gcc {

inline constexpr int kNvidiaTarget = 5;

// The arguments of GOMP_offload_register_ver.
struct Registration {
  unsigned version;
  const void* host_table;
  int target_type;
  const void* target_table;
};

// Nothing for any other function. Reads no further than the first difference.
std::optional<Registration> ReadConstructor(const uint8_t* code);

// What the executable or library that holds `address` registers for NVIDIA's
// GPUs. It may have images for other targets too.
std::optional<Registration> FindRegistration(const void* address);

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_CONSTRUCTORS_H_
