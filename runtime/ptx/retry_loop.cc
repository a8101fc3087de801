#include "runtime/ptx/retry_loop.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace libacc::ptx {
namespace {

// GCC's longest round, with two levels of idle threads, is about 30.
constexpr size_t kMaxSteps = 100;

bool IsPure(const Statement& s) {
  return s.Is("add") || s.Is("sub") || s.Is("mul") || s.Is("mad") ||
         s.Is("fma") || s.Is("div") || s.Is("min") || s.Is("max") ||
         s.Is("and") || s.Is("or") || s.Is("xor") || s.Is("not") ||
         s.Is("neg") || s.Is("abs") || s.Is("shl") || s.Is("shr") ||
         s.Is("cvt") || s.Is("cvta") || s.Is("set") || s.Is("setp") ||
         s.Is("selp");
}

bool IsOneRegister(std::string_view operand) {
  const auto names = NamesIn(operand);
  return names.size() == 1 && names[0] == operand;
}

// Runs one thread's path with symbols for values. Equal symbols are equal
// values. It gives up on whatever it can't follow.
class SymbolicThread {
 public:
  using Value = size_t;

  // The instruction that first computed a value, and from what.
  struct Computation {
    const Statement* statement = nullptr;
    std::vector<Value> inputs;
  };

  SymbolicThread(absl::Span<const Statement> kernel,
                 const PointerAnalysis& pointers)
      : kernel_(kernel), pointers_(pointers) {}

  // Runs to `end` from the label before it, so no branch on the way is taken.
  bool RunInto(size_t end) {
    size_t start = end;
    while (start > 0 && kernel_[start - 1].label.empty()) --start;
    if (end - start > kMaxSteps) return false;
    for (const Statement& statement : kernel_.subspan(start, end - start)) {
      if (statement.Is("bra") && !statement.guard.empty()) {
        truth_[ValueOf(statement.guard)] = statement.guard_negated;
        others_idle_ = true;
      } else if (!statement.guard.empty() || !Execute(statement)) {
        return false;
      }
    }
    return true;
  }

  // Lets the swap fail, and runs until the thread is back at it.
  bool FailAndRunAround(size_t swap) {
    expected_ = ValueOf(kernel_[swap].operand(2));
    seen_ = registers_[kernel_[swap].operand(0)] = Intern("<seen>");
    swap_bits_ = BitsOf(kernel_[swap].type());
    size_t next = swap + 1;
    for (size_t step = 0; step < kMaxSteps && next < kernel_.size(); ++step) {
      if (next == swap) return true;
      const Statement& statement = kernel_[next++];
      if (!statement.guard.empty()) {
        const std::optional<bool> guard = TruthOf(ValueOf(statement.guard));
        if (!guard) return false;
        if (*guard == statement.guard_negated) continue;
      }
      if (statement.Is("bra")) {
        next = std::ranges::find(kernel_, statement.operand(0),
                                 &Statement::label) -
               kernel_.begin();
      } else if (!Execute(statement)) {
        return false;
      }
    }
    return false;
  }

  Value ValueOf(std::string_view operand) {
    if (const auto address = ParseMemoryOperand(operand)) {
      return Intern(
          absl::StrCat("[", ValueOf(address->base), "+", address->offset, "]"));
    }
    if (auto found = registers_.find(operand); found != registers_.end()) {
      return found->second;
    }
    // Only a whole register is tracked, so nothing else is the same twice.
    if (!IsOneRegister(operand) && !NamesIn(operand).empty()) {
      return Intern(absl::StrCat("<unknown>", values_.size()));
    }
    return Intern(std::string(operand));
  }

  Value seen() const { return seen_; }
  Computation ComputationOf(Value value) { return computations_[value]; }

 private:
  Value Intern(const std::string& key) {
    return values_.try_emplace(key, values_.size()).first->second;
  }

  std::optional<bool> TruthOf(Value predicate) const {
    const auto found = truth_.find(predicate);
    if (found == truth_.end()) return std::nullopt;
    return found->second;
  }

  bool Execute(const Statement& s) {
    if (!s.label.empty() || s.Is("bar") || s.Is("barrier")) {
      return !s.Has("red");
    }
    if (s.Is("st")) {
      broadcast_[ValueOf(s.operand(0))] = ValueOf(s.operand(1));
      return others_idle_ && pointers_.IsBroadcast(s.operand(0));
    }
    const std::optional<Value> result = Evaluate(s);
    if (!result || !IsOneRegister(s.operand(0))) return false;
    registers_[s.operand(0)] = *result;
    return true;
  }

  std::optional<Value> Evaluate(const Statement& s) {
    std::vector<Value> inputs;
    for (size_t i = 1; i < s.operands.size(); ++i) {
      inputs.push_back(ValueOf(s.operands[i]));
    }
    if (inputs.empty()) return std::nullopt;
    if (s.Is("mov")) return inputs[0];
    // The one thread that is at work tells the idle ones what it found.
    if (others_idle_ && s.Is("shfl.sync.idx") && s.operand(2) == "0") {
      return inputs[0];
    }
    if (s.Is("ld")) {
      if (broadcast_.contains(inputs[0])) return broadcast_[inputs[0]];
      const auto address = ParseMemoryOperand(s.operand(1));
      if (!address || address->base != kFrame) return std::nullopt;
    } else if (!IsPure(s) || s.Has("cc")) {
      return std::nullopt;
    }
    if (s.Is("selp") && inputs.size() == 3) {
      if (const auto first = TruthOf(inputs[2])) return inputs[*first ? 0 : 1];
    }
    const Value result =
        Intern(absl::StrCat(s.opcode, " ", absl::StrJoin(inputs, ",")));
    if (s.Is("setp") && inputs.size() == 2) Compare(s, inputs, result);
    computations_.try_emplace(result, Computation{&s, std::move(inputs)});
    return result;
  }

  // Notes the outcome of a setp, if it is known.
  void Compare(const Statement& setp, const std::vector<Value>& inputs,
               Value result) {
    if (!IsInteger(setp.type()) || !(setp.Has("eq") || setp.Has("ne"))) return;
    const auto compares = [&](Value a, Value b) {
      return std::minmax(inputs[0], inputs[1]) == std::minmax(a, b);
    };
    if (inputs[0] == inputs[1]) {
      truth_[result] = setp.Has("eq");
    } else if (compares(Intern("0"), Intern("1")) ||
               (BitsOf(setp.type()) == swap_bits_ &&
                compares(expected_, seen_))) {
      truth_[result] = setp.Has("ne");
    }
  }

  const absl::Span<const Statement> kernel_;
  const PointerAnalysis& pointers_;
  absl::flat_hash_map<std::string, Value> values_;
  absl::flat_hash_map<Value, Computation> computations_;
  absl::flat_hash_map<Value, bool> truth_;
  absl::flat_hash_map<std::string_view, Value> registers_;
  absl::flat_hash_map<Value, Value> broadcast_;
  bool others_idle_ = false;
  Value expected_ = 0;
  Value seen_ = 0;
  int swap_bits_ = -1;
};

}  // namespace

std::optional<RetryLoop> FindRetryLoop(absl::Span<const Statement> kernel,
                                       size_t swap,
                                       const PointerAnalysis& pointers) {
  using Value = SymbolicThread::Value;
  const Statement& cas = kernel[swap];
  SymbolicThread thread(kernel, pointers);
  if (cas.operands.size() != 4 || !cas.guard.empty() ||
      !IsOneRegister(cas.operand(0)) || !thread.RunInto(swap)) {
    return std::nullopt;
  }
  const Value address = thread.ValueOf(cas.operand(1));
  const Value expected = thread.ValueOf(cas.operand(2));
  const auto first = thread.ComputationOf(thread.ValueOf(cas.operand(3)));

  // Of f's two inputs, the one that is not `expected`, if it is still at hand.
  std::optional<size_t> other;
  for (size_t i = 0; first.inputs.size() == 2 && i < 2; ++i) {
    if (first.inputs[1 - i] == expected &&
        first.inputs[i] == thread.ValueOf(first.statement->operand(i + 1))) {
      other = i;
    }
  }

  if (!thread.FailAndRunAround(swap) ||
      thread.ValueOf(cas.operand(1)) != address ||
      thread.ValueOf(cas.operand(2)) != thread.seen()) {
    return std::nullopt;
  }
  const auto second = thread.ComputationOf(thread.ValueOf(cas.operand(3)));
  if (!other || second.inputs.size() != 2 ||
      second.statement->opcode != first.statement->opcode ||
      second.inputs[*other] != first.inputs[*other] ||
      second.inputs[1 - *other] != thread.seen()) {
    return RetryLoop{};
  }
  const std::string_view operand = first.statement->operand(*other + 1);
  if (thread.ValueOf(operand) != first.inputs[*other]) return RetryLoop{};
  return RetryLoop{first.statement->opcode, operand};
}

}  // namespace libacc::ptx
