#ifndef RUNTIME_PTX_GANG_SIZE_H_
#define RUNTIME_PTX_GANG_SIZE_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"

namespace libacc::ptx {

// The threads in a gang, by the kernel's name.
using GangSizes = absl::flat_hash_map<std::string, int>;

// Gives those kernels a .maxntid, from which the driver's compiler works out
// how many registers a thread may have.
std::vector<std::string> DeclareGangSizes(absl::Span<const std::string> objects,
                                          const GangSizes& sizes);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_GANG_SIZE_H_
