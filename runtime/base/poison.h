#ifndef RUNTIME_BASE_POISON_H_
#define RUNTIME_BASE_POISON_H_

#include <cstdint>

namespace libacc {

// Fills device memory that nothing has written, on an emulated device and under
// the checker. Repeated, it is a NaN as a float or a double, a huge
// integer, and a pointer that faults.
inline constexpr uint32_t kPoison = 0x7ff7'dead;

}  // namespace libacc

#endif  // RUNTIME_BASE_POISON_H_
