// Collects the text of one PTX function. value.h is the way to use it.

#ifndef RUNTIME_MATH_WRITER_H_
#define RUNTIME_MATH_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"

namespace libacc::math {

struct Type {
  char kind;  // PTX's letter: 'f', 's', 'u' or 'b'; 'p' for a predicate.
  uint8_t width;
};

struct Operand {
  Type type;
  bool is_literal;
  uint64_t bits;  // Of the literal, or else the register's number.
};

// All of it is spelled as GCC does.
struct FunctionText {
  std::string declaration;  // ".func (.param .f64 %value_out) exp (...);"
  std::string tables;       // Which the definition and the block both need.
  std::string definition;
  std::string call;  // "call (%value_in),exp,(%out_arg1);"
  // Does what the call does, if its parameters are registers.
  std::string block;
};

class Writer {
 public:
  // It is its thread's current writer for as long as it lives.
  explicit Writer(std::string_view name);
  ~Writer();
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  static Writer& Current();

  Operand AddParameter(Type type);
  void Return(Operand result);
  FunctionText Finish() const;

  // Each of these returns new registers.
  Operand Compute(Type result, std::string_view opcode,
                  std::initializer_list<Operand> sources);
  Operand Convert(Type result, std::string_view rounding, Operand source);
  // The low and the high 32 bits.
  std::pair<Operand, Operand> Unpack(Operand whole);
  Operand Pack(Type result, Operand low, Operand high);
  // Returns the table's address in constant memory.
  Operand AddTable(absl::Span<const uint64_t> words);
  Operand LoadConstant(Type result, Operand address, size_t offset);

  void Assign(Operand target, Operand source);
  void Store(Operand address, Operand value);

  int NewLabel() { return count_++; }
  void Place(int label);
  void JumpIf(Operand condition, int label);

 private:
  Operand NewRegister(Type type);

  const std::string name_;
  std::string tables_;
  std::vector<Type> parameters_;
  std::optional<Type> result_;
  std::string registers_;
  std::string code_;
  int count_ = 0;  // Numbers the registers, labels and tables.
};

}  // namespace libacc::math

#endif  // RUNTIME_MATH_WRITER_H_
