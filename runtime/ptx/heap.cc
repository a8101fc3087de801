#include "runtime/ptx/heap.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {
namespace {

// GCC calls some of them by names such as __nvptx_malloc.
constexpr std::string_view kAllocators[] = {"malloc", "calloc", "realloc",
                                            "_gfortran_internal_pack"};

bool DeclaresAllocator(const Function& function) {
  return !function.body &&
         std::ranges::any_of(kAllocators, [&](std::string_view name) {
           return function.name.ends_with(name);
         });
}

bool HasKernelsAndAllocates(std::string_view text) {
  const auto is_mentioned = [&](std::string_view word) {
    return absl::StrContains(text, word);
  };
  // This spares most objects the parser.
  if (!is_mentioned(".entry") ||
      std::ranges::none_of(kAllocators, is_mentioned)) {
    return false;
  }
  const std::optional<Object> object = ParseObject(text);
  return object && std::ranges::any_of(object->functions, DeclaresAllocator);
}

}  // namespace

bool UsesHeap(absl::Span<const std::string_view> objects) {
  return std::ranges::any_of(objects, HasKernelsAndAllocates);
}

}  // namespace libacc::ptx
