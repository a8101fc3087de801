#include "runtime/ptx/address_stores.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "runtime/ptx/pointers.h"

namespace libacc::ptx {
namespace {

using Names = absl::flat_hash_set<std::string_view>;

constexpr std::string_view kKeepAddress[] = {"add", "and",  "max", "min", "mov",
                                             "or",  "selp", "sub", "xor"};

bool IsOfWords(const Statement& s) {
  return s.type() == "u64" || s.type() == "s64" || s.type() == "b64";
}

bool Holds(const Names& holders, std::string_view operand) {
  return std::ranges::any_of(NamesIn(operand), [&](std::string_view name) {
    return holders.contains(name);
  });
}

bool YieldsAddress(const Statement& s, const Names& holders) {
  if (s.Is("ld") || s.Is("cvta") || s.Is("atom.exch")) return true;
  if (s.Is("mad")) return Holds(holders, s.operand(3));
  return std::ranges::any_of(kKeepAddress,
                             [&](std::string_view op) { return s.Is(op); }) &&
         (Holds(holders, s.operand(1)) || Holds(holders, s.operand(2)));
}

Names FindHolders(absl::Span<const Statement> body) {
  Names holders;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const Statement& s : body) {
      if (!IsOfWords(s) || !YieldsAddress(s, holders)) continue;
      for (std::string_view name : NamesIn(s.operand(0)))
        has_grown |= holders.insert(name).second;
    }
  }
  return holders;
}

bool StoresWord(const Statement& s) {
  return (s.Is("st") || s.Is("atom.exch")) && IsOfWords(s) && !s.Has("param") &&
         !s.Has("local") && !s.Has("shared");
}

// Null unless it is among the statements since the last label.
const Statement* LastToSet(std::string_view name,
                           absl::Span<const Statement> body,
                           const Statement* end) {
  for (const Statement* s = end; s != body.begin() && (--s)->label.empty();) {
    if (Holds({name}, s->operand(0)) && !s->operand(0).starts_with('['))
      return s;
  }
  return nullptr;
}

// As in `count++`: whatever it stores was known to be there.
bool StepsInPlace(const Statement& store, absl::Span<const Statement> body,
                  const Names& holders) {
  const Statement* const step = LastToSet(store.operand(1), body, &store);
  if (step == nullptr || !step->guard.empty() || !step->Is("add") ||
      Holds(holders, step->operand(2)))
    return false;
  const Statement* const load = LastToSet(step->operand(1), body, step);
  const std::optional<MemoryOperand> place =
      ParseMemoryOperand(store.operand(0));
  if (load == nullptr || !load->guard.empty() || !load->Is("ld") ||
      load->operand(1) != store.operand(0) || !place)
    return false;
  const Statement* const move = LastToSet(place->base, body, &store);
  return move == nullptr || move < load;
}

}  // namespace

bool MayStoreAddress(absl::Span<const Statement> body) {
  if (std::ranges::none_of(body, StoresWord)) return false;
  const Names holders = FindHolders(body);
  const PointerAnalysis pointers(body);
  return std::ranges::any_of(body, [&](const Statement& s) {
    if (!StoresWord(s)) return false;
    const size_t place = s.Is("st") ? 0 : 1;
    return Holds(holders, s.operand(place + 1)) &&
           !pointers.IsInFrame(s.operand(place)) &&
           !pointers.IsShared(s.operand(place)) &&
           !(s.Is("st") && StepsInPlace(s, body, holders));
  });
}

}  // namespace libacc::ptx
