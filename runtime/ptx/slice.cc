#include "runtime/ptx/slice.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_set.h"

namespace libacc::ptx {
namespace {

using Operation = Formula::Operation;

constexpr int kMaxDepth = 100;

constexpr std::array<std::pair<std::string_view, Operation>, 11> kBinary = {{
    {"add", Operation::kAdd},
    {"sub", Operation::kSubtract},
    {"mul.lo", Operation::kMultiply},
    {"mad.lo", Operation::kMultiply},
    {"div", Operation::kDivide},
    {"shl", Operation::kShiftLeft},
    {"shr", Operation::kShiftRight},
    {"min", Operation::kMin},
    {"max", Operation::kMax},
    {"and", Operation::kAnd},
    {"xor", Operation::kXor},
}};

bool IsFrameCell(std::string_view operand) {
  const std::optional<MemoryOperand> address = ParseMemoryOperand(operand);
  return address && address->base == kFrame;
}

// Whether the statement only hands another thread's copy of a register to it.
bool IsBroadcast(absl::Span<const Statement> kernel, size_t index,
                 const PointerAnalysis& pointers) {
  const Statement& s = kernel[index];
  return (s.Is("shfl.sync.idx") && s.operand(0) == s.operand(1)) ||
         (s.Is("mov.b64") && s.operand(1).starts_with('{') && index > 0 &&
          kernel[index - 1].Is("shfl.sync.idx")) ||
         (s.Is("ld") && pointers.IsBroadcast(s.operand(1)));
}

// Makes a formula from values whose definitions are beyond doubt.
class FormulaBuilder {
 public:
  // A step of the formula, or nothing if the value can't be traced.
  using Term = std::optional<uint8_t>;

  explicit FormulaBuilder(const Slicer::Definitions& definitions)
      : definitions_(definitions) {}

  Term Operand(std::string_view operand) {
    const std::pair value(operand, DefinitionOf(operand));
    if (auto found = terms_.find(value); found != terms_.end()) {
      return found->second;
    }
    if (depth_ == kMaxDepth) return std::nullopt;
    terms_[value] = std::nullopt;  // Ends a cycle.
    ++depth_;
    const Term term = value.second ? Result(*value.second) : Given(operand);
    --depth_;
    return terms_[value] = term;
  }

  Term Result(const Statement& s) {
    const Statement* const outer = std::exchange(user_, &s);
    const Term term = Compute(s);
    user_ = outer;
    return term;
  }

  Term Compute(const Statement& s) {
    const std::string_view type = s.type();
    if (!s.guard.empty() || s.operand(0).starts_with('{') || s.Has("sat"))
      return std::nullopt;
    if (s.opcode == "vadd.u32.u32.u32.add") return Accumulate("add", s);
    if (s.opcode == "vsub.u32.u32.u32.add") return Accumulate("sub", s);
    if (!IsInteger(type)) return std::nullopt;
    if (s.Is("mov") || s.Is("st")) return Operand(s.operand(1));
    if (s.Is("cvta")) return Guess(Constant(0));
    if (s.Is("ld")) return Load(s);
    if (s.Is("cvt")) {
      const std::string_view to = s.opcode.substr(0, s.opcode.rfind('.'));
      return Convert(to.substr(to.rfind('.') + 1),
                     Convert(type, Operand(s.operand(1))));
    }
    if (s.Is("neg")) {
      return Apply(Operation::kSubtract, type, Constant(0),
                   Operand(s.operand(1)));
    }
    if (s.Is("not")) {
      return Apply(Operation::kXor, type, Operand(s.operand(1)), Constant(-1));
    }
    if (s.Is("mul.wide") || s.Is("mad.wide")) return WideProduct(s);
    for (const auto& [name, operation] : kBinary) {
      if (!s.Is(name)) continue;
      const Term left = Operand(s.operand(1));
      const Term term = Apply(operation, type, left, Operand(s.operand(2)));
      if (!s.Is("mad")) return term;
      return Apply(Operation::kAdd, type, term, Operand(s.operand(3)));
    }
    return std::nullopt;
  }

  Term Constant(int64_t value) { return Append({.constant = value}); }

  Term Apply(Operation operation, std::string_view type, Term left, Term right,
             int64_t constant = 0) {
    if (!left || !right || !IsInteger(type)) return std::nullopt;
    return Append({operation, static_cast<uint8_t>(BitsOf(type)),
                   type[0] == 's', *left, *right, constant});
  }

  // Of an input of `s`.
  Term Magnitude(const Statement& s, size_t operand) {
    const Term value = Convert(s.type(), Operand(s.operand(operand)));
    const Term negated = Apply(Operation::kSubtract, "s64", Constant(0), value);
    return Apply(Operation::kMax, "s64", value, negated);
  }

  bool has_guessed() const { return has_guessed_; }
  Formula Finish() && {
    formula_.Simplify();
    return std::move(formula_);
  }

 private:
  Term Guess(Term term) {
    has_guessed_ = true;
    return term;
  }

  // Null unless one run of statements, with no branch, has all the definitions.
  const Statement* DefinitionOf(std::string_view name) const {
    const auto found = definitions_.find(name);
    if (found == definitions_.end()) return nullptr;
    const std::vector<const Statement*>& all = found->second;
    if (all.size() == 1) return all[0];
    const auto interrupts = [](const Statement& s) {
      return !s.label.empty() || !s.guard.empty() || s.Is("bra");
    };
    if (!user_ || std::any_of(all.front(), all.back(), interrupts))
      return nullptr;
    const auto next = std::ranges::lower_bound(all, user_);
    return next == all.begin() ? all.back() : next[-1];
  }

  Term Given(std::string_view operand) {
    if (const auto constant = ParseInteger(operand)) return Constant(*constant);
    if (operand == "%nctaid.x") return Constant(1);
    if (operand == "%ntid.y") return Append({Operation::kWorkers});
    if (operand == "%ntid.x") return Append({Operation::kVectorLength});
    return std::nullopt;
  }

  Term Load(const Statement& load) {
    const auto address = ParseMemoryOperand(load.operand(1));
    if (!address) return std::nullopt;
    if (address->base == kBlockParameter) return Append({Operation::kBlock});
    if (address->base == kFrame) {
      return Guess(Convert(load.type(), Operand(load.operand(1))));
    }
    const Term base = Operand(address->base);
    return Apply(Operation::kLoad, load.type(), base, base, address->offset);
  }

  Term Convert(std::string_view type, Term term) {
    return Apply(Operation::kConvert, type, term, term);
  }

  // GCC's way to write a + b + c and a - b + c.
  Term Accumulate(std::string_view first, const Statement& s) {
    const Term left = Operand(s.operand(1));
    const Term term =
        Apply(first == "add" ? Operation::kAdd : Operation::kSubtract, "u32",
              left, Operand(s.operand(2)));
    return Apply(Operation::kAdd, "u32", term, Operand(s.operand(3)));
  }

  Term WideProduct(const Statement& s) {
    const Term left = Convert(s.type(), Operand(s.operand(1)));
    const Term right = Convert(s.type(), Operand(s.operand(2)));
    const Term product = Apply(Operation::kMultiply, "s64", left, right);
    if (!s.Is("mad")) return product;
    return Apply(Operation::kAdd, "s64", product, Operand(s.operand(3)));
  }

  Term Append(const Formula::Step& step) {
    if (formula_.steps.size() == Formula::kMaxSteps) return std::nullopt;
    formula_.steps.push_back(step);
    return formula_.steps.size() - 1;
  }

  const Slicer::Definitions& definitions_;
  absl::flat_hash_map<std::pair<std::string_view, const Statement*>, Term>
      terms_;
  const Statement* user_ = nullptr;  // Whose operands are being traced.
  int depth_ = 0;
  bool has_guessed_ = false;
  Formula formula_;
};

}  // namespace

Slicer::Slicer(absl::Span<const Statement> kernel,
               const PointerAnalysis& pointers) {
  for (size_t i = 0; i < kernel.size(); ++i) {
    const Statement& s = kernel[i];
    if (s.operands.size() < 2 || IsBroadcast(kernel, i, pointers)) continue;
    if (s.Is("st")) {
      if (IsFrameCell(s.operand(0))) definitions_[s.operand(0)].push_back(&s);
      continue;
    }
    for (std::string_view name : NamesIn(s.operand(0)))
      definitions_[name].push_back(&s);
  }
  for (const Statement& s : kernel) {
    if (s.Is("div") && IsInteger(s.type()) && IsMultipleOfGangs(s.operand(2))) {
      divisions_.push_back(&s);
    }
  }
}

bool Slicer::IsMultipleOfGangs(std::string_view operand) const {
  std::vector<std::string_view> pending = {operand};
  absl::flat_hash_set<std::string_view> seen;
  while (!pending.empty()) {
    const std::string_view value = pending.back();
    pending.pop_back();
    if (value == "%nctaid.x") return true;
    const auto found = definitions_.find(value);
    if (found == definitions_.end() || !seen.insert(value).second) continue;
    for (const Statement* s : found->second) {
      if (s->Is("div")) continue;
      pending.insert(pending.end(), s->operands.begin() + 1, s->operands.end());
    }
  }
  return false;
}

std::optional<Formula> Slicer::UsefulGangs() const {
  FormulaBuilder builder(definitions_);
  FormulaBuilder::Term most = builder.Constant(1);
  for (const Statement* division : divisions_) {
    most =
        builder.Apply(Operation::kMax, "s64", most, builder.Result(*division));
  }
  if (!most || divisions_.empty()) return std::nullopt;
  return std::move(builder).Finish();
}

std::optional<Formula> Slicer::Reach(int gangs) const {
  FormulaBuilder builder(definitions_);
  FormulaBuilder::Term most = builder.Constant(0);
  for (const Statement* division : divisions_) {
    if (BitsOf(division->type()) < 32) return std::nullopt;
    const auto share = builder.Magnitude(*division, 2);
    const auto shares = builder.Apply(Operation::kMultiply, "u64", share,
                                      builder.Constant(gangs));
    const auto reach = builder.Apply(Operation::kAdd, "u64", shares,
                                     builder.Magnitude(*division, 1));
    // The share itself is there in case that product has wrapped.
    most = builder.Apply(Operation::kMax, "u64", most, share);
    most = builder.Apply(Operation::kMax, "u64", most, reach);
  }
  if (!most || builder.has_guessed()) return std::nullopt;
  return std::move(builder).Finish();
}

bool Slicer::IsUniform(std::string_view address) const {
  const std::optional<MemoryOperand> parsed = ParseMemoryOperand(address);
  if (!parsed) return false;
  return !parsed->base.starts_with('%') ||
         FormulaBuilder(definitions_).Operand(parsed->base).has_value();
}

}  // namespace libacc::ptx
