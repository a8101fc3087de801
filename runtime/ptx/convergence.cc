#include "runtime/ptx/convergence.h"

#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "runtime/ptx/single_entry.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {
namespace {

constexpr std::string_view kEndOfVectorLoop = "// joining 4;";

std::string WithBarriers(std::string_view body) {
  return absl::StrReplaceAll(
      body, {{kEndOfVectorLoop,
              absl::StrCat("bar.warp.sync 0xffffffff;\n", kEndOfVectorLoop)}});
}

std::vector<Edit> EditsFor(std::string_view text, int compute_major) {
  const Object object = ParseObject(text).value_or(Object());
  const std::optional<int> target = TargetOf(object);
  if (!target) return {};
  std::vector<Edit> edits;
  for (const Function& function : object.functions) {
    std::string body = WithBarriers(function.body.value_or(""));
    // The lanes of a warp may also wait for each other at a lock.
    if (!absl::StrContains(body, ".sync") && !absl::StrContains(body, "atom."))
      continue;
    if (compute_major >= 7) body = GiveLoopsOneEntry(body).value_or(body);
    edits.push_back({*function.body, std::move(body)});
  }
  if (!edits.empty() && compute_major >= 7 && *target < 70)
    edits.push_back({object.target, "sm_70"});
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
