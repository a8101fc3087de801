#include "runtime/ptx/convergence.h"

#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {
namespace {

constexpr std::string_view kEndOfVectorLoop = "// joining 4;";

std::vector<Edit> EditsFor(std::string_view text, int compute_major) {
  if (!absl::StrContains(text, ".sync") &&
      !absl::StrContains(text, kEndOfVectorLoop))
    return {};
  const Object object = ParseObject(text).value_or(Object());
  const std::optional<int> target = TargetOf(object);
  if (!target) return {};
  std::vector<Edit> edits;
  if (compute_major >= 7 && *target < 70)
    edits.push_back({object.target, "sm_70"});
  for (size_t at = 0; (at = text.find(kEndOfVectorLoop, at)) != text.npos;
       ++at) {
    edits.push_back({text.substr(at, 0), "bar.warp.sync 0xffffffff;\n"});
  }
  return edits;
}

}  // namespace

std::vector<std::string> KeepLanesTogether(
    absl::Span<const std::string> objects, int compute_major) {
  std::vector<std::string> edited;
  for (const std::string& text : objects) {
    edited.push_back(ApplyEdits(text, EditsFor(text, compute_major)));
  }
  return edited;
}

}  // namespace libacc::ptx
