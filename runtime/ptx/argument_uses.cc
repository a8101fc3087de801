#include "runtime/ptx/argument_uses.h"

#include "runtime/ptx/pointers.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {
namespace {

void NoteAccess(const Places& places, std::string_view address,
                ArgumentUses& uses) {
  constexpr int64_t kWidestAccess = 16;
  const int64_t offset =
      ParseMemoryOperand(address).value_or(MemoryOperand()).offset;
  const size_t end = std::max<int64_t>(offset, 0) + kWidestAccess;
  for (size_t depth = 0; depth < uses.reaches.size(); ++depth) {
    for (size_t slot = 0; slot < Places::kSlots; ++slot) {
      size_t& reach = uses.reaches[depth][slot];
      if (places.Contains(slot, depth)) reach = std::max(reach, end);
    }
  }
}

ArgumentUses Analyse(absl::Span<const Statement> kernel) {
  const PointerAnalysis pointers(kernel);
  ArgumentUses uses = {.written = pointers.written()};
  for (const Statement& statement : kernel) {
    if (statement.Is("add") || statement.Is("mad")) {
      uses.indexed |= pointers.PlacesOf(statement.operand(0));
    }
    const bool is_store = statement.Is("st");
    if (statement.Has("param") ||
        !(is_store || statement.Is("ld") || statement.Is("atom"))) {
      continue;
    }
    const std::string_view address = statement.operand(is_store ? 0 : 1);
    NoteAccess(pointers.PlacesOf(address), address, uses);
    if (!is_store || pointers.IsInFrame(address) ||
        pointers.IsShared(address)) {
      continue;
    }
    const Places value = pointers.PlacesOf(statement.operand(1));
    if (value != Places() && std::ranges::count(uses.stored, value) == 0) {
      uses.stored.push_back(value);
    }
  }
  return uses;
}

}  // namespace

std::optional<ArgumentUses> FindArgumentUses(
    absl::Span<const std::string_view> objects, std::string_view kernel) {
  for (const std::string_view text : objects) {
    if (text.find(kernel) == std::string_view::npos) continue;
    const Object object = ParseObject(text).value_or(Object());
    for (const Function& function : object.functions) {
      if (!function.is_kernel || function.name != kernel || !function.body)
        continue;
      const auto body = ParseBody(*function.body);
      if (body.has_value()) return Analyse(*body);
    }
  }
  return std::nullopt;
}

}  // namespace libacc::ptx
