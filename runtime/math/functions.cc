#include "runtime/math/functions.h"

#include <tuple>
#include <type_traits>

#include "runtime/math/algebraic.h"
#include "runtime/math/exact.h"
#include "runtime/math/exponential.h"
#include "runtime/math/logarithm.h"
#include "runtime/math/trigonometric.h"

namespace libacc::math {
namespace {

template <typename Result, typename... Ts>
void WriteBody(Writer& writer, Result (*function)(Value<Ts>...)) {
  // Braces keep the parameters in order.
  const std::tuple<Value<Ts>...> parameters{
      Value<Ts>(writer.AddParameter(kTypeOf<Ts>))...};
  if constexpr (std::is_void_v<Result>) {
    std::apply(function, parameters);
  } else {
    writer.Return(std::apply(function, parameters));
  }
}

template <auto kFunction>
FunctionText Write(std::string_view name) {
  Writer writer(name);
  WriteBody(writer, kFunction);
  return writer.Finish();
}

struct Function {
  std::string_view double_name;
  std::string_view float_name;
  FunctionText (*write_double)(std::string_view);
  FunctionText (*write_float)(std::string_view);
};

constexpr Function kFunctions[] = {
    {"acos", "acosf", Write<Acos<double>>, Write<Acos<float>>},
    {"acosh", "acoshf", Write<Acosh<double>>, Write<Acosh<float>>},
    {"asin", "asinf", Write<Asin<double>>, Write<Asin<float>>},
    {"asinh", "asinhf", Write<Asinh<double>>, Write<Asinh<float>>},
    {"atan", "atanf", Write<Atan<double>>, Write<Atan<float>>},
    {"atan2", "atan2f", Write<Atan2<double>>, Write<Atan2<float>>},
    {"atanh", "atanhf", Write<Atanh<double>>, Write<Atanh<float>>},
    {"cabs", "cabsf", Write<Hypot<double>>, Write<Hypot<float>>},
    {"cbrt", "cbrtf", Write<Cbrt<double>>, Write<Cbrt<float>>},
    {"ceil", "ceilf", Write<Ceil<double>>, Write<Ceil<float>>},
    {"copysign", "copysignf", Write<Copysign<double>>, Write<Copysign<float>>},
    {"cos", "cosf", Write<Cos<double>>, Write<Cos<float>>},
    {"cosh", "coshf", Write<Cosh<double>>, Write<Cosh<float>>},
    {"erf", "erff", Write<Erf<double>>, Write<Erf<float>>},
    {"erfc", "erfcf", Write<Erfc<double>>, Write<Erfc<float>>},
    {"exp", "expf", Write<Exp<double>>, Write<Exp<float>>},
    {"exp10", "exp10f", Write<Exp10<double>>, Write<Exp10<float>>},
    {"exp2", "exp2f", Write<Exp2<double>>, Write<Exp2<float>>},
    {"expm1", "expm1f", Write<Expm1<double>>, Write<Expm1<float>>},
    {"fabs", "fabsf", Write<Fabs<double>>, Write<Fabs<float>>},
    {"floor", "floorf", Write<Floor<double>>, Write<Floor<float>>},
    {"fma", "fmaf", Write<FusedMultiplyAdd<double>>,
     Write<FusedMultiplyAdd<float>>},
    {"fmax", "fmaxf", Write<Fmax<double>>, Write<Fmax<float>>},
    {"fmin", "fminf", Write<Fmin<double>>, Write<Fmin<float>>},
    {"fmod", "fmodf", Write<Fmod<double>>, Write<Fmod<float>>},
    {"hypot", "hypotf", Write<Hypot<double>>, Write<Hypot<float>>},
    {"ldexp", "ldexpf", Write<Ldexp<double>>, Write<Ldexp<float>>},
    {"llrint", "llrintf", Write<Lrint<double>>, Write<Lrint<float>>},
    {"llround", "llroundf", Write<Lround<double>>, Write<Lround<float>>},
    {"log", "logf", Write<Log<double>>, Write<Log<float>>},
    {"log10", "log10f", Write<Log10<double>>, Write<Log10<float>>},
    {"log1p", "log1pf", Write<Log1p<double>>, Write<Log1p<float>>},
    {"log2", "log2f", Write<Log2<double>>, Write<Log2<float>>},
    {"lrint", "lrintf", Write<Lrint<double>>, Write<Lrint<float>>},
    {"lround", "lroundf", Write<Lround<double>>, Write<Lround<float>>},
    {"nearbyint", "nearbyintf", Write<Rint<double>>, Write<Rint<float>>},
    {"pow", "powf", Write<Pow<double>>, Write<Pow<float>>},
    {"rint", "rintf", Write<Rint<double>>, Write<Rint<float>>},
    {"round", "roundf", Write<Round<double>>, Write<Round<float>>},
    {"scalbn", "scalbnf", Write<Ldexp<double>>, Write<Ldexp<float>>},
    {"sin", "sinf", Write<Sin<double>>, Write<Sin<float>>},
    {"sincos", "sincosf", Write<Sincos<double>>, Write<Sincos<float>>},
    {"sinh", "sinhf", Write<Sinh<double>>, Write<Sinh<float>>},
    {"sqrt", "sqrtf", Write<SquareRoot<double>>, Write<SquareRoot<float>>},
    {"tan", "tanf", Write<Tan<double>>, Write<Tan<float>>},
    {"tanh", "tanhf", Write<Tanh<double>>, Write<Tanh<float>>},
    {"trunc", "truncf", Write<Trunc<double>>, Write<Trunc<float>>},
    {"__powidf2", "__powisf2", Write<Powi<double>>, Write<Powi<float>>},
};

}  // namespace

std::optional<FunctionText> WriteFunction(std::string_view name) {
  for (const Function& function : kFunctions) {
    if (name == function.double_name) return function.write_double(name);
    if (name == function.float_name) return function.write_float(name);
  }
  return std::nullopt;
}

}  // namespace libacc::math
