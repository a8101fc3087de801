#include "runtime/ptx/constants.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "runtime/ptx/packet.h"
#include "runtime/ptx/pointers.h"

namespace libacc::ptx {
namespace {

using Names = absl::flat_hash_set<std::string_view>;

// The registers that only one statement sets. Handing the first lane's value to
// the others does not count.
Names SetOnce(absl::Span<const Statement> kernel) {
  absl::flat_hash_map<std::string_view, int> counts;
  for (size_t i = 0; i < kernel.size(); ++i) {
    const Statement& s = kernel[i];
    const bool ends_broadcast =
        i >= 3 && s.opcode == "mov.b64" && kernel[i - 1].Is("shfl.sync.idx") &&
        kernel[i - 2].Is("shfl.sync.idx") && kernel[i - 3].opcode == s.opcode &&
        kernel[i - 3].operand(0) == s.operand(1) &&
        kernel[i - 3].operand(1) == s.operand(0);
    if (ends_broadcast || s.Is("st")) continue;
    for (std::string_view name : NamesIn(s.operand(0))) ++counts[name];
  }
  Names names;
  for (const auto& [name, count] : counts) {
    if (count == 1) names.insert(name);
  }
  return names;
}

// The offset, if the statement loads one scalar from one of `bases`.
std::optional<int64_t> LoadFrom(const Statement& s, const Names& bases) {
  if (!s.Is("ld") || s.opcode.find('.') != s.opcode.rfind('.') ||
      BitsOf(s.type()) == 0) {
    return std::nullopt;
  }
  const std::optional<MemoryOperand> from = ParseMemoryOperand(s.operand(1));
  if (!from || !bases.contains(from->base)) return std::nullopt;
  return from->offset;
}

// A pointer in a packet is right only once the prologue has copied it.
bool IsNoPointer(const Statement& load) {
  return load.guard.empty() &&
         (BitsOf(load.type()) < 64 || load.type() == "f64");
}

}  // namespace

Constants FindConstants(absl::Span<const Statement> kernel) {
  const Names set_once = SetOnce(kernel);
  Names block;
  Names captured;
  Names slots;
  Constants constants;
  bool has_other_use = false;
  // GCC puts these at the top, so each comes before its uses.
  for (size_t i = 0; i < kernel.size(); ++i) {
    const Statement& s = kernel[i];
    if (!s.guard.empty() || !set_once.contains(s.operand(0))) continue;
    const bool copies = s.opcode == "mov.u64";
    if ((s.opcode == "ld.param.u64" && s.operand(1) == "[%in_ar0]") ||
        (copies && block.contains(s.operand(1)))) {
      block.insert(s.operand(0));
    } else if ((s.opcode == "ld.u64" && LoadFrom(s, block) == 0) ||
               (copies && captured.contains(s.operand(1)))) {
      captured.insert(s.operand(0));
    } else {
      if (const auto offset = LoadFrom(s, block); offset && s.type() == "u64") {
        slots.insert(s.operand(0));
        constants.slots[i] = *offset;
      }
      continue;
    }
    constants.detours.push_back(i);
  }
  const auto leads_to_block = [&](std::string_view operand) {
    return std::ranges::any_of(NamesIn(operand), [&](std::string_view name) {
      return name == kBlockParameter || block.contains(name) ||
             captured.contains(name) || slots.contains(name);
    });
  };
  for (size_t i = 0; i < kernel.size(); ++i) {
    const std::optional<int64_t> offset = LoadFrom(kernel[i], captured);
    if (offset && *offset >= 0 &&
        *offset < int64_t{8 * PacketLayout::kMaxConstants} &&
        *offset % (BitsOf(kernel[i].type()) / 8) == 0) {
      constants.loads[i] = *offset;
      constants.words = std::max<size_t>(constants.words, *offset / 8 + 1);
    } else if (const auto scalar = LoadFrom(kernel[i], slots);
               scalar && IsNoPointer(kernel[i])) {
      constants.scalars[i] = *scalar;
    } else if (!std::ranges::binary_search(constants.detours, i) &&
               !constants.slots.contains(i)) {
      has_other_use |= std::ranges::any_of(kernel[i].operands, leads_to_block);
    }
  }
  if (has_other_use) return {std::move(constants.loads), constants.words};
  return constants;
}

}  // namespace libacc::ptx
