// Floating-point operations. All round to nearest, and approximations are as
// exact as the host's library, but for the rough reciprocal.

#include <bit>
#include <cmath>
#include <cstdint>

#include "tests/stand_in/ptx/operations.h"

namespace libacc::stand_in::ptx {
namespace {

template <typename F>
bool Emit(Statement& statement, Type type, F f) {
  statement.EmitOperation(Operation<Floats>(type, f), type, kArity<F, double>);
  return true;
}

bool DecodeTest(Statement& s, Type type) {
  if (s.Take("infinite")) {
    return Emit(s, type, [](auto a) { return std::isinf(a); });
  }
  if (s.Take("finite")) {
    return Emit(s, type, [](auto a) { return std::isfinite(a); });
  }
  return s.Take("notanumber") &&
         Emit(s, type, [](auto a) { return std::isnan(a); });
}

// What rcp.approx.ftz keeps of its operand and of its result: nothing of a
// subnormal number, and the top word of a double.
template <typename T>
T Roughly(T x) {
  if (std::fpclassify(x) == FP_SUBNORMAL) return std::copysign(T{0}, x);
  if constexpr (sizeof(T) == sizeof(uint64_t)) {
    return std::bit_cast<T>(std::bit_cast<uint64_t>(x) >> 32 << 32);
  }
  return x;
}

bool DecodeFunction(Statement& s, Type type) {
  const std::string_view op = s.opcode();
  if (op == "rcp" && s.Take("ftz")) {
    return Emit(s, type, [](auto a) { return Roughly(1 / Roughly(a)); });
  }
  if (op == "rcp") return Emit(s, type, [](auto a) { return 1 / a; });
  if (op == "sqrt") return Emit(s, type, [](auto a) { return std::sqrt(a); });
  if (op == "sin") return Emit(s, type, [](auto a) { return std::sin(a); });
  if (op == "cos") return Emit(s, type, [](auto a) { return std::cos(a); });
  if (op == "tanh") return Emit(s, type, [](auto a) { return std::tanh(a); });
  if (op == "lg2") return Emit(s, type, [](auto a) { return std::log2(a); });
  if (op == "ex2") return Emit(s, type, [](auto a) { return std::exp2(a); });
  return op == "rsqrt" &&
         Emit(s, type, [](auto a) { return 1 / std::sqrt(a); });
}

}  // namespace

bool DecodeFloatArithmetic(Statement& s, Type type) {
  s.TakeOneOf({"rn", "approx", "full"});
  const std::string_view op = s.opcode();
  if (op == "add") return Emit(s, type, [](auto a, auto b) { return a + b; });
  if (op == "sub") return Emit(s, type, [](auto a, auto b) { return a - b; });
  if (op == "mul") return Emit(s, type, [](auto a, auto b) { return a * b; });
  if (op == "div") return Emit(s, type, [](auto a, auto b) { return a / b; });
  if (op == "neg") return Emit(s, type, [](auto a) { return -a; });
  if (op == "abs") return Emit(s, type, [](auto a) { return std::fabs(a); });
  if (op == "fma" || op == "mad") {
    return Emit(s, type,
                [](auto a, auto b, auto c) { return std::fma(a, b, c); });
  }
  if (op == "min") {
    return Emit(s, type, [](auto a, auto b) { return std::fmin(a, b); });
  }
  if (op == "max") {
    return Emit(s, type, [](auto a, auto b) { return std::fmax(a, b); });
  }
  if (op == "copysign") {
    return Emit(s, type, [](auto a, auto b) { return std::copysign(b, a); });
  }
  if (op == "testp") return DecodeTest(s, type);
  return DecodeFunction(s, type);
}

}  // namespace libacc::stand_in::ptx
