#ifndef TESTS_STAND_IN_PTX_OBJECT_H_
#define TESTS_STAND_IN_PTX_OBJECT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tests/stand_in/ptx/code.h"
#include "tests/stand_in/ptx/declaration.h"
#include "tests/stand_in/ptx/tokens.h"

namespace libacc::stand_in::ptx {

enum class Linkage { kExtern, kPrivate, kWeak, kVisible };

struct Object;

struct Parameter {
  std::string_view name;
  Slot slot;
};

struct Function {
  std::string_view name;
  Linkage linkage = Linkage::kPrivate;
  const Object* object = nullptr;
  bool is_kernel = false;
  std::vector<Parameter> results;
  std::vector<Parameter> parameters;
  uint64_t parameter_bytes = 0;  // Results included.
  uint32_t parameter_registers = 0;
  std::optional<uint64_t> max_threads;  // If it declares them.
  // Nothing for a function that is only declared here.
  std::optional<std::span<const Token>> body;
  // Decoded from the body when the function first runs.
  std::unique_ptr<Code> code;

  bool Mentions(std::string_view symbol) const;
};

struct Variable {
  Declaration declaration;
  Linkage linkage = Linkage::kPrivate;
  uint64_t address = 0;  // In its own space, once the program is loaded.
};

// One PTX text, parsed down to the bodies of its functions. Everything in it
// points into `text`, so it never moves.
struct Object {
  std::string text;
  std::vector<Token> tokens;
  int version = 0;  // 63 for ".version 6.3".
  int target = 0;   // 70 for ".target sm_70".
  std::vector<Variable> variables;
  std::vector<Function> functions;
};

absl::StatusOr<std::unique_ptr<Object>> ParseObject(std::string_view text);

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_OBJECT_H_
