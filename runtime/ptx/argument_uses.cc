#include "runtime/ptx/argument_uses.h"

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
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

// Each register's first value, if all that is loaded or unknown were 0.
class ConstantTerms {
 public:
  explicit ConstantTerms(absl::Span<const Statement> kernel) {
    for (const Statement& statement : kernel) {
      const std::string_view target = statement.operand(0);
      if (!target.starts_with('%')) continue;
      terms_.emplace(target, Evaluate(statement));
      if (statement.Is("add") || statement.Is("sub") || statement.Is("mad") ||
          statement.Is("selp") || IsComputed(statement.operand(1))) {
        computed_.insert(target);
      }
    }
  }

  uint64_t Of(std::string_view operand) const {
    const auto found = terms_.find(operand);
    return found != terms_.end() ? found->second
                                 : ParseInteger(operand).value_or(0);
  }
  bool IsComputed(std::string_view name) const {
    return computed_.contains(name);
  }

 private:
  uint64_t Evaluate(const Statement& statement) const {
    const uint64_t a = Of(statement.operand(1));
    const uint64_t b = Of(statement.operand(2));
    if (statement.Is("add")) return a + b;
    if (statement.Is("sub")) return a - b;
    if (statement.Is("mul")) return a * b;
    if (statement.Is("mad")) return a * b + Of(statement.operand(3));
    if (statement.Is("shl")) return a << (b & 63);
    return statement.Is("mov") || statement.Is("cvt") ? a : 0;
  }

  absl::flat_hash_map<std::string_view, uint64_t> terms_;
  absl::flat_hash_set<std::string_view> computed_;
};

// Keeps only the highest offset for each set of places.
void Note(const ArgumentUses::Index& index,
          std::vector<ArgumentUses::Index>& indices) {
  const auto known =
      std::ranges::find(indices, index.places, &ArgumentUses::Index::places);
  if (known == indices.end()) return indices.push_back(index);
  known->offset = std::max(known->offset, index.offset);
}

void NoteIndex(const Statement& statement, const PointerAnalysis& pointers,
               const ConstantTerms& terms, ArgumentUses& uses) {
  if (statement.Is("st") && statement.Has("param")) {
    const std::string_view value = statement.operand(1);
    Note({pointers.PlacesOf(value), terms.IsComputed(value)
                                        ? static_cast<int64_t>(terms.Of(value))
                                        : ArgumentUses::Index::kAnywhere},
         uses.indices);
    return;
  }
  for (const std::string_view operand : statement.operands) {
    const std::optional<MemoryOperand> address = ParseMemoryOperand(operand);
    if (!address || !terms.IsComputed(address->base)) continue;
    Note({pointers.PlacesOf(operand),
          static_cast<int64_t>(terms.Of(address->base) + address->offset)},
         uses.indices);
  }
}

ArgumentUses Analyse(absl::Span<const Statement> kernel) {
  const PointerAnalysis pointers(kernel);
  const ConstantTerms terms(kernel);
  ArgumentUses uses = {.written = pointers.written()};
  for (const Statement& statement : kernel) {
    NoteIndex(statement, pointers, terms, uses);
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
