// One PTX instruction on its way from text to Code.

#ifndef TESTS_STAND_IN_PTX_STATEMENT_H_
#define TESTS_STAND_IN_PTX_STATEMENT_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/stand_in/ptx/code.h"
#include "tests/stand_in/ptx/declaration.h"
#include "tests/stand_in/ptx/object.h"

namespace libacc::stand_in::ptx {

// A register, a number or an address, with its name resolved.
struct Value {
  Operand operand;
  Literal::Kind literal = Literal::Kind::kInteger;
  // Of a named register or variable, with its size. A function's parameters
  // are in local memory; only a kernel's are in Space::kParam.
  std::optional<Space> space;
  uint64_t bytes = 0;
};

// What stands between two commas.
struct Argument {
  enum class Kind {
    kPlain,    // Several values for a vector, or for the results "d|p".
    kAddress,  // [a+8]
    kList,     // (a, b)
    kLabel,
  };
  Kind kind = Kind::kPlain;
  std::vector<Value> values;
  std::string_view label;
};

// A decoder takes the modifiers and arguments that it knows, and emits
// instructions. The statement is refused if any modifier is left over, so
// nothing is ever ignored by accident.
class Statement {
 public:
  Statement(const Object& object, Code& code, std::string_view mnemonic,
            std::vector<Argument> arguments, Operand guard, int line);

  std::string_view opcode() const { return opcode_; }
  bool Take(std::string_view modifier);
  // Takes the first of `modifiers` that is there, and returns its position.
  std::optional<uint32_t> TakeOneOf(
      std::initializer_list<std::string_view> modifiers);
  std::optional<Space> TakeSpace();
  Type TakeType();

  size_t size() const { return arguments_.size(); }
  const Argument& argument(size_t index);
  // Element `lane` of argument `index`.
  const Value& value(size_t index, size_t lane = 0);
  Operand Source(size_t index, Type type, size_t lane = 0);
  uint32_t Result(size_t index = 0, size_t lane = 0);

  uint32_t NewRegister() { return code_.registers++; }
  CallSite& NewCallSite() { return code_.calls.emplace_back(); }
  // Adds the guard. A null handler means a type that the operation lacks.
  void Emit(Instruction instruction);
  // Emits "result = f(sources...)" for arguments that all have one type.
  void EmitOperation(Handler handler, Type type, size_t sources,
                     uint32_t mode = 0);

  // Refuses what NVIDIA's compiler refuses for an older version or target.
  void Require(int version, int target);
  void Refuse(std::string_view reason);
  // Why the statement was refused; empty if it was not.
  std::string Finish();

 private:
  const Object& object_;
  Code& code_;
  std::string_view opcode_;
  std::vector<std::string_view> modifiers_;
  std::vector<Argument> arguments_;
  Operand guard_;
  int line_;
  std::string refusal_;
};

// Each family of instructions returns whether the opcode is one of its own.
bool DecodeIntegerArithmetic(Statement& statement, Type type);
bool DecodeFloatArithmetic(Statement& statement, Type type);
bool DecodeComparison(Statement& statement);
bool DecodeConversion(Statement& statement);
bool DecodeMemoryAccess(Statement& statement);
bool DecodeControlFlow(Statement& statement);
bool DecodeSynchronisation(Statement& statement);

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_STATEMENT_H_
