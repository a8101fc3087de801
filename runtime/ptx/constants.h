// Finds the loads of a kernel's captured variables, which can come straight
// from its parameters. There they take no register, and no time to fetch.
//
//   ld.u64 %r1,[%ar0];
//   ld.u32 %r2,[%r1+8];    =>   ld.param.u32 %r2,[%libacc_packet+...+8];

#ifndef RUNTIME_PTX_CONSTANTS_H_
#define RUNTIME_PTX_CONSTANTS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {

// With this comment in a kernel, the compiler promises that the first slot
// points at a private struct that the kernel only reads. See accx_facts.h.
inline constexpr std::string_view kCapturedMark = " accx captured ";

struct Constants {
  // The offset in the struct of each load, by its statement's index.
  absl::flat_hash_map<size_t, int64_t> loads;
  size_t words = 0;  // That those reach.
  // If nothing else uses the argument block: the statements that lead to the
  // struct, which must then go. Otherwise empty.
  std::vector<size_t> detours;
  // Then also, by index: the loads of other slots, and of the scalars that
  // those point at, each with its offset. They can read the packet in place
  // too.
  absl::flat_hash_map<size_t, int64_t> slots;
  absl::flat_hash_map<size_t, int64_t> scalars;
};

// Only for a kernel that has the mark.
Constants FindConstants(absl::Span<const Statement> kernel);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_CONSTANTS_H_
