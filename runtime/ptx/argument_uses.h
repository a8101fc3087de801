// What a kernel's code shows about arguments whose types are unknown.

#ifndef RUNTIME_PTX_ARGUMENT_USES_H_
#define RUNTIME_PTX_ARGUMENT_USES_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "runtime/ptx/places.h"

namespace libacc::ptx {

// A register counts as pointing at every place that its value derives from.
struct ArgumentUses {
  // A computed address that the kernel accesses, or any that it passes on.
  struct Index {
    static constexpr int64_t kAnywhere = INT64_MAX;

    Places places;
    // Into the place, if each variable that it depends on were 0. That is near
    // the start of the array that it indexes.
    int64_t offset;
  };

  // How far into a place the kernel loads or stores at fixed offsets; 0 if it
  // never does. The depth is 0 or 1.
  size_t Reach(size_t slot, size_t depth) const {
    return reaches[depth][std::min(slot, Places::kSlots - 1)];
  }

  std::array<std::array<size_t, Places::kSlots>, 2> reaches = {};
  Places written;
  std::vector<Index> indices;
  // For each value that it stores outside its own frame: what that points at.
  std::vector<Places> stored;
};

// Nothing if no object has the kernel, or if its text is not understood.
std::optional<ArgumentUses> FindArgumentUses(
    absl::Span<const std::string_view> objects, std::string_view kernel);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_ARGUMENT_USES_H_
