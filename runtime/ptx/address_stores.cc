#include "runtime/ptx/address_stores.h"

#include <algorithm>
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
           !pointers.IsShared(s.operand(place));
  });
}

}  // namespace libacc::ptx
