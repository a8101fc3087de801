#include "tests/stand_in/ptx/statement.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace libacc::stand_in::ptx {

Statement::Statement(const Object& object, Code& code,
                     std::string_view mnemonic, std::vector<Argument> arguments,
                     Operand guard, int line)
    : object_(object),
      code_(code),
      arguments_(std::move(arguments)),
      guard_(guard),
      line_(line) {
  modifiers_ = absl::StrSplit(mnemonic, '.');
  opcode_ = modifiers_.front();
  modifiers_.erase(modifiers_.begin());
}

bool Statement::Take(std::string_view modifier) {
  const auto it = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (it == modifiers_.end()) return false;
  modifiers_.erase(it);
  return true;
}

std::optional<uint32_t> Statement::TakeOneOf(
    std::initializer_list<std::string_view> modifiers) {
  for (const std::string_view& modifier : modifiers) {
    if (Take(modifier)) return &modifier - modifiers.begin();
  }
  return std::nullopt;
}

std::optional<Space> Statement::TakeSpace() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<Space> space = ParseSpace(modifier)) {
      Take(modifier);
      return space;
    }
  }
  return std::nullopt;
}

Type Statement::TakeType() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<Type> type = ParseType(modifier)) {
      Take(modifier);
      return *type;
    }
  }
  Refuse("no known type");
  return Type::kU64;
}

const Argument& Statement::argument(size_t index) {
  if (index >= arguments_.size()) {
    Refuse("too few operands");
    arguments_.resize(index + 1);
  }
  return arguments_[index];
}

const Value& Statement::value(size_t index, size_t lane) {
  if (lane >= argument(index).values.size()) {
    const std::string_view name = arguments_[index].label;
    Refuse(name.empty() ? "too few operands"
                        : absl::StrCat("unknown symbol '", name, "'"));
    arguments_[index].values.resize(lane + 1);
  }
  return arguments_[index].values[lane];
}

Operand Statement::Source(size_t index, Type type, size_t lane) {
  const Value& source = value(index, lane);
  if (source.space) return source.operand;
  return {.constant = BitsAs({source.literal, source.operand.constant}, type)};
}

uint32_t Statement::Result(size_t index, size_t lane) {
  const Value& result = value(index, lane);
  if (result.space == Space::kRegister) return result.operand.reg;
  Refuse("the result is no register");
  return kDiscardRegister;
}

void Statement::Emit(Instruction instruction) {
  if (instruction.run == nullptr) Refuse("not with this type");
  instruction.guard = guard_;
  instruction.line = line_;
  code_.instructions.push_back(instruction);
}

void Statement::EmitOperation(Handler handler, Type type, size_t sources,
                              uint32_t mode) {
  if (size() > sources + 1) Refuse("too many operands");
  const auto source = [&](size_t index) {
    return index <= sources ? Source(index, type) : Operand{};
  };
  Emit({handler, Result(), source(1), source(2), source(3), source(4), mode});
}

void Statement::Require(int version, int target) {
  if (object_.version >= version && object_.target >= target) return;
  Refuse(absl::StrCat("it needs .version ", version / 10, ".", version % 10,
                      " and .target sm_", target));
}

void Statement::Refuse(std::string_view reason) {
  if (refusal_.empty()) refusal_ = reason;
}

std::string Statement::Finish() {
  if (!modifiers_.empty()) {
    Refuse(absl::StrCat("unknown modifier '.", modifiers_.front(), "'"));
  }
  return refusal_;
}

}  // namespace libacc::stand_in::ptx
