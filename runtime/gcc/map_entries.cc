#include "runtime/gcc/map_entries.h"

#include "absl/strings/str_format.h"
#include "runtime/process/error.h"

namespace libacc::gcc {

void FailWithKind(const MapEntry& entry) {
  Fail(absl::UnimplementedError(absl::StrFormat(
      "the compiler passed the unknown map kind 0x%x for %s\n  libacc knows "
      "the kinds of GCC 12 to 15.",
      static_cast<int>(entry.kind), ToString(entry.range()))));
}

void FailForLackOfFacts(std::string_view question) {
  Fail(absl::FailedPreconditionError(absl::StrFormat(
      "GCC's call does not tell %s\n  Compile this file with the wrappers "
      "acc-gcc, acc-g++ or acc-gfortran, which do.",
      question)));
}

}  // namespace libacc::gcc
