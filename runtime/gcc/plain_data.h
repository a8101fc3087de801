#ifndef RUNTIME_GCC_PLAIN_DATA_H_
#define RUNTIME_GCC_PLAIN_DATA_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>

#include "absl/types/span.h"
#include "runtime/clause/clause.h"
#include "runtime/gcc/map_entries.h"

namespace libacc::gcc {

// The clauses of a data region that names a few arrays and nothing else. Every
// routine of a large code may open one, and Decoder would double its cost.
class PlainData {
 public:
  PlainData() {}  // NOLINT(modernize-use-equals-default): sets no clause.

  // Nothing if the entries need a Decoder.
  std::optional<absl::Span<const DataClause>> Decode(const MapEntries entries) {
    if (entries.count > kCapacity) return std::nullopt;
    for (size_t i = 0; i < entries.count; ++i) {
      const Entry entry = entries[i];
      // One test for a null address, no bytes and too many.
      const bool is_ordinary =
          ((entry.address.value() - 1) | (entry.size - 1)) <= PTRDIFF_MAX / 2;
      const bool is_present = entry.kind == Kind::kPresent;
      if (!is_ordinary || (!is_present && entry.kind > Kind::kToFrom)) {
        return std::nullopt;
      }
      auto* const clause = new (&clauses_[i])
          DataClause{{entry.address, entry.size}, Action::kPresent};
      if (is_present) continue;
      clause->action = kCreatingActions[static_cast<size_t>(entry.kind)];
      clause->alignment = entry.alignment;
    }
    return absl::MakeConstSpan(clauses_, entries.count);
  }

 private:
  static constexpr size_t kCapacity = 64;

  // By kind. A create entry may be a pointer member, but only beside an attach.
  static constexpr std::array kCreatingActions = {
      Action::kCreate, Action::kCopyIn, Action::kCopyOut, Action::kCopy};

  union {
    DataClause clauses_[kCapacity];
  };
};

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_PLAIN_DATA_H_
