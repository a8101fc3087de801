#include "runtime/ptx/effects.h"

#include <algorithm>
#include <array>

#include "absl/container/flat_hash_set.h"
#include "runtime/ptx/address_stores.h"

namespace libacc::ptx {
namespace {

constexpr Effects kAnything = {true, true, true, true, true, true};

constexpr std::array<std::string_view, 4> kDriverFunctions = {
    "vprintf", "malloc", "free", "__assertfail"};

void Include(Effects& effects, const Effects& more) {
  effects.uses_block |= more.uses_block;
  effects.callee_reads_gang |= more.callee_reads_gang;
  effects.calls_driver |= more.calls_driver;
  effects.exits |= more.exits;
  effects.calls |= more.calls;
  effects.stores_address |= more.stores_address;
}

bool IsGangRegister(std::string_view operand) {
  return operand == "%ctaid.x" || operand == "%nctaid.x";
}

// Whether the operand would differ if its block held several gangs.
bool DependsOnBlock(std::string_view operand) {
  if (IsGangRegister(operand) || operand == "%tid.x" || operand == "%tid.y" ||
      operand == "%ntid.x" || operand == "%ntid.y") {
    return false;
  }
  return std::ranges::any_of(NamesIn(operand), [](std::string_view name) {
    return name == "%tid" || name == "%ntid" || name == "%ctaid" ||
           name == "%nctaid" || name == "%warpid" ||
           name.starts_with("%cluster") || name.ends_with("smem_size");
  });
}

bool UsesBlock(const Statement& statement) {
  return statement.Has("shared") || statement.Is(".shared") ||
         statement.Is("barrier") ||
         (statement.Is("bar") && !statement.Is("bar.warp")) ||
         std::ranges::any_of(statement.operands, DependsOnBlock);
}

// "call (result), callee, (arguments)". A register if the call is indirect.
std::string_view CalleeOf(const Statement& call) {
  return call.operand(call.operand(0).starts_with('(') ? 1 : 0);
}

}  // namespace

void CallGraph::Summary::Read(absl::Span<const Statement> body) {
  bool after_trap = false;
  for (const Statement& statement : body) {
    effects.uses_block |= UsesBlock(statement);
    effects.exits |= statement.Is("exit") && !after_trap;
    reads_gang |= std::ranges::any_of(statement.operands, IsGangRegister);
    if (statement.Is("call")) {
      effects.calls = true;
      callees.push_back(CalleeOf(statement));
    }
    after_trap = statement.Is("trap") && statement.guard.empty();
  }
}

void CallGraph::Summary::NoteStores(absl::Span<const Statement> body) {
  const auto copies_bytes = [](std::string_view callee) {
    return callee == "memcpy" || callee == "memmove";
  };
  effects.stores_address |=
      MayStoreAddress(body) || std::ranges::any_of(callees, copies_bytes);
}

void CallGraph::Add(const Object& object) {
  // GCC puts all of a program's own code in the object that has its kernels.
  const bool is_of_program =
      std::ranges::any_of(object.functions, &Function::is_kernel);
  for (const Function& function : object.functions) {
    if (!function.body) continue;
    Node& node = nodes_[function.name];
    node.bodies.push_back(*function.body);
    node.is_of_program |= is_of_program;
  }
}

const CallGraph::Summary& CallGraph::SummaryOf(std::string_view name) {
  Node& node = nodes_[name];
  if (node.summary) return *node.summary;
  Summary& summary = node.summary.emplace(Summary{});
  if (std::ranges::count(kDriverFunctions, name) != 0) {
    summary.effects.calls_driver = true;
  } else if (node.bodies.empty()) {
    summary.effects = kAnything;
  }
  for (std::string_view body : node.bodies) {
    if (const auto statements = ParseBody(body)) {
      summary.Read(*statements);
      if (node.is_of_program) summary.NoteStores(*statements);
    } else {
      summary.effects = kAnything;
    }
  }
  summary.effects.callee_reads_gang |= summary.reads_gang;
  return summary;
}

Effects CallGraph::EffectsOf(absl::Span<const Statement> kernel) {
  Summary own;
  own.Read(kernel);
  own.NoteStores(kernel);
  std::vector<std::string_view>& pending = own.callees;
  absl::flat_hash_set<std::string_view> seen;
  while (!pending.empty()) {
    const std::string_view name = pending.back();
    pending.pop_back();
    if (!seen.insert(name).second) continue;
    const Summary& callee = SummaryOf(name);
    Include(own.effects, callee.effects);
    pending.insert(pending.end(), callee.callees.begin(), callee.callees.end());
  }
  return own.effects;
}

}  // namespace libacc::ptx
