#include "tests/stand_in/ptx/decoder.h"

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/stand_in/ptx/special_registers.h"
#include "tests/stand_in/ptx/statement.h"

namespace libacc::stand_in::ptx {
namespace {

void DecodeStatement(Statement& statement) {
  if (DecodeControlFlow(statement) || DecodeSynchronisation(statement) ||
      DecodeMemoryAccess(statement) || DecodeConversion(statement) ||
      DecodeComparison(statement)) {
    return;
  }
  const Type type = statement.TakeType();
  if (!(IsFloat(type) ? DecodeFloatArithmetic(statement, type)
                      : DecodeIntegerArithmetic(statement, type))) {
    statement.Refuse("unknown operation");
  }
}

// Reads one function's body: it keeps the scopes, resolves names, and hands
// each instruction to its family.
class Decoder {
 public:
  Decoder(Program& program, const Function& function, Code& code)
      : program_(program),
        function_(function),
        code_(code),
        cursor_(*function.body),
        scope_(&scopes_.emplace_back()) {}

  // Returns the first error, or nothing.
  std::string Run() {
    DeclareParameters();
    while (!cursor_.done()) ReadItem();
    Assemble("ret", {}, {.constant = 1});
    for (const Branch& branch : branches_) Patch(branch);
    return cursor_.error();
  }

 private:
  struct Scope {
    Scope* parent = nullptr;
    // A vector register has several values.
    std::map<std::string, std::vector<Value>, std::less<>> names;
    std::map<std::string_view, size_t> labels;
  };

  struct Branch {
    size_t instruction;
    const Scope* scope;
    std::string_view label;
  };

  void DeclareParameters() {
    for (const auto* list : {&function_.results, &function_.parameters}) {
      for (const auto& [name, slot] : *list) {
        Value value = {.operand = {kFrameRegister, slot.offset},
                       .space = Space::kLocal};
        if (slot.in_register) {
          value = Register(slot.offset);
        } else if (function_.is_kernel) {
          value = {.operand = {.constant = slot.offset},
                   .space = Space::kParam};
        }
        value.bytes = slot.bytes;
        scope_->names[std::string(name)] = {value};
      }
    }
    code_.registers += function_.parameter_registers;
    if (!function_.is_kernel) code_.local_bytes = function_.parameter_bytes;
  }

  void ReadItem() {
    if (cursor_.Accept("{")) {
      scope_ = &scopes_.emplace_back(Scope{.parent = scope_});
    } else if (cursor_.Accept("}")) {
      scope_ = scope_->parent;
    } else if (cursor_.Accept(".pragma") || cursor_.Accept(".callprototype")) {
      cursor_.SkipPast(";");
    } else if (cursor_.Peek().starts_with('.')) {
      for (const Declaration& each : ParseDeclarations(cursor_)) Declare(each);
    } else if (cursor_.Peek(1) == ":") {
      const std::string_view label = cursor_.Next();
      if (!scope_->labels.emplace(label, code_.instructions.size()).second) {
        cursor_.Fail(absl::StrCat("duplicate label '", label, "'"));
      }
      cursor_.Next();
    } else {
      ReadInstruction();
    }
  }

  void Declare(const Declaration& declaration) {
    if (declaration.copies == 0) Declare(declaration.name, declaration);
    for (uint32_t i = 0; i < declaration.copies; ++i) {
      Declare(absl::StrCat(declaration.name, i), declaration);
    }
  }

  void Declare(std::string_view name, const Declaration& declaration) {
    std::vector<Value>& values = scope_->names[std::string(name)];
    if (!values.empty()) {
      return cursor_.Fail(absl::StrCat("'", name, "' is declared twice"));
    }
    const auto add = [&](Operand operand, Space space) {
      values.push_back(
          {.operand = operand, .space = space, .bytes = declaration.bytes()});
    };
    switch (declaration.space) {
      case Space::kRegister:
        while (values.size() < declaration.lanes) {
          add({code_.registers++}, Space::kRegister);
        }
        return;
      case Space::kLocal:
      case Space::kParam:
        return add({kFrameRegister, Place(declaration, code_.local_bytes)},
                   Space::kLocal);
      case Space::kShared:
        return add({kZeroRegister, program_.PlaceShared(declaration)},
                   Space::kShared);
      default:
        return cursor_.Fail("unsupported: a global variable in a function");
    }
  }

  void ReadInstruction() {
    Operand guard = {.constant = 1};
    if (cursor_.Accept("@")) guard = ReadValue().operand;
    const std::string_view mnemonic = cursor_.Next();
    std::vector<Argument> arguments;
    if (cursor_.Peek() != ";") {
      do {
        arguments.push_back(ReadArgument());
      } while (cursor_.Accept(","));
    }
    cursor_.Expect(";");
    if (mnemonic.starts_with("bra") && arguments.size() == 1) {
      branches_.push_back(
          {code_.instructions.size(), scope_, arguments.front().label});
    }
    Assemble(mnemonic, std::move(arguments), guard);
  }

  void Assemble(std::string_view mnemonic, std::vector<Argument> arguments,
                Operand guard) {
    Statement statement(*function_.object, code_, mnemonic,
                        std::move(arguments), guard, cursor_.line());
    DecodeStatement(statement);
    if (const std::string refusal = statement.Finish(); !refusal.empty()) {
      cursor_.Fail(
          absl::StrCat("unsupported instruction '", mnemonic, "': ", refusal));
    }
  }

  Argument ReadArgument() {
    if (cursor_.Accept("{")) return {Argument::Kind::kPlain, ReadList("}")};
    if (cursor_.Accept("(")) return {Argument::Kind::kList, ReadList(")")};
    if (cursor_.Accept("[")) return {Argument::Kind::kAddress, ReadList("]")};
    const std::string_view word = cursor_.Peek();
    if (const std::vector<Value>* vector = FindLocal(word);
        vector != nullptr && vector->size() > 1) {
      cursor_.Next();
      return {Argument::Kind::kPlain, *vector};
    }
    const std::optional<Value> value = TryValue();
    if (!value) return {.kind = Argument::Kind::kLabel, .label = word};
    if (cursor_.Accept("|")) return {.values = {*value, ReadValue()}};
    return {.values = {*value}};
  }

  std::vector<Value> ReadList(std::string_view close) {
    std::vector<Value> values;
    if (cursor_.Accept(close)) return values;
    do {
      values.push_back(ReadValue());
    } while (cursor_.Accept(","));
    cursor_.Expect(close);
    return values;
  }

  Value ReadValue() {
    const std::string_view word = cursor_.Peek();
    const std::optional<Value> value = TryValue();
    if (!value) cursor_.Fail(absl::StrCat("unknown symbol '", word, "'"));
    return value.value_or(Value{});
  }

  // Returns nothing after a name that is not declared.
  std::optional<Value> TryValue() {
    if (const std::optional<Literal> literal = cursor_.AcceptLiteral()) {
      return Value{{.constant = literal->bits}, literal->kind};
    }
    const bool negated = cursor_.Accept("!");
    std::optional<Value> value = Resolve(cursor_.Next());
    if (!value) return std::nullopt;
    if (negated) ++value->operand.constant;
    while (cursor_.Accept("+") || cursor_.Peek() == "-") {
      value->operand.constant += cursor_.ExpectInteger();
    }
    return value;
  }

  const std::vector<Value>* FindLocal(std::string_view name) const {
    for (const Scope* s = scope_; s != nullptr; s = s->parent) {
      const auto it = s->names.find(name);
      if (it != s->names.end()) return &it->second;
    }
    return nullptr;
  }

  std::optional<Value> Resolve(std::string_view name) {
    if (name == "_") return Register(kDiscardRegister);
    if (const Handler reader = SpecialRegisterReader(name)) {
      code_.instructions.push_back({reader, code_.registers});
      return Register(code_.registers++);
    }
    const size_t dot = name.find('.');
    if (const std::vector<Value>* values = FindLocal(name.substr(0, dot))) {
      const size_t lane = dot == std::string_view::npos
                              ? 0
                              : std::string_view("xyzw").find(name.back());
      if (lane < values->size()) return (*values)[lane];
    }
    const Program::Symbol* symbol = program_.Resolve(*function_.object, name);
    if (symbol == nullptr) return std::nullopt;
    Value value = {.operand = {.constant = symbol->address()}};
    if (symbol->variable != nullptr) {
      value.space = symbol->variable->declaration.space;
    }
    return value;
  }

  static Value Register(uint32_t reg) {
    return {.operand = {reg}, .space = Space::kRegister};
  }

  void Patch(const Branch& branch) {
    for (const Scope* s = branch.scope; s != nullptr; s = s->parent) {
      const auto it = s->labels.find(branch.label);
      if (it == s->labels.end()) continue;
      code_.instructions[branch.instruction].a.constant =
          it->second - (branch.instruction + 1);
      return;
    }
    cursor_.Fail(absl::StrCat("unknown label '", branch.label, "'"));
  }

  Program& program_;
  const Function& function_;
  Code& code_;
  Cursor cursor_;
  std::deque<Scope> scopes_;  // Closed ones too, for their labels.
  Scope* scope_;
  std::vector<Branch> branches_;
};

}  // namespace

absl::Status Decode(Program& program, Function& function) {
  if (function.code != nullptr) return absl::OkStatus();
  auto code = std::make_unique<Code>();
  const std::string error = Decoder(program, function, *code).Run();
  if (!error.empty()) {
    return absl::UnimplementedError(absl::StrCat(function.name, ", ", error));
  }
  function.code = std::move(code);
  return absl::OkStatus();
}

}  // namespace libacc::stand_in::ptx
