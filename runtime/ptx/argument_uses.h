// What a kernel's code shows about arguments whose types are unknown.

#ifndef RUNTIME_PTX_ARGUMENT_USES_H_
#define RUNTIME_PTX_ARGUMENT_USES_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "runtime/ptx/places.h"

namespace libacc::ptx {

// A register counts as pointing at every place that its value derives from.
struct ArgumentUses {
  // How far into a place the kernel loads or stores at fixed offsets; 0 if it
  // never does. The depth is 0 or 1.
  size_t Reach(size_t slot, size_t depth) const {
    return reaches[depth][std::min(slot, Places::kSlots - 1)];
  }

  std::array<std::array<size_t, Places::kSlots>, 2> reaches = {};
  Places written;
  Places indexed;  // Those to whose address it adds something.
  // For each value that it stores outside its own frame: what that points at.
  std::vector<Places> stored;
};

// Nothing if no object has the kernel, or if its text is not understood.
std::optional<ArgumentUses> FindArgumentUses(
    absl::Span<const std::string_view> objects, std::string_view kernel);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_ARGUMENT_USES_H_
