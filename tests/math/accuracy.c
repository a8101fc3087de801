// Compares the device's mathematical functions with the host's in long double.
//
// Usage: accuracy [RANDOM_POINTS [SEED]]
//
// Prints each function's largest error. It fails if a result is more ulps from
// the correctly rounded one than CUDA's documentation allows its own functions,
// or differs at all where a zero, an infinity or a NaN is due. Build it with
// -fno-builtin, so that every call stays one.

#define _GNU_SOURCE

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/check.h"

// Name, arguments, ulps for double and for float, the range in which most
// happens, and the call. F() adds the suffix of each type to a name.
#define FUNCTIONS(X)                                               \
  X(acos, 1, 2, 2, -1, 1, F(acos)(x))                              \
  X(acosh, 1, 3, 4, 1, 4, F(acosh)(x))                             \
  X(asin, 1, 2, 2, -1, 1, F(asin)(x))                              \
  X(asinh, 1, 3, 3, -3, 3, F(asinh)(x))                            \
  X(atan, 1, 2, 2, -3, 3, F(atan)(x))                              \
  X(atan2, 2, 2, 3, -1, 1, F(atan2)(x, y))                         \
  X(atanh, 1, 2, 3, -1, 1, F(atanh)(x))                            \
  X(cbrt, 1, 1, 1, -8, 8, F(cbrt)(x))                              \
  X(ceil, 1, 0, 0, -9, 9, F(ceil)(x))                              \
  X(copysign, 2, 0, 0, -1, 1, F(copysign)(x, y))                   \
  X(cos, 1, 2, 2, -7, 7, F(cos)(x))                                \
  X(cosh, 1, 1, 2, -3, 3, F(cosh)(x))                              \
  X(erf, 1, 2, 2, -3, 3, F(erf)(x))                                \
  X(erfc, 1, 5, 4, -2, 28, F(erfc)(x))                             \
  X(exp, 1, 1, 2, -3, 3, F(exp)(x))                                \
  X(exp10, 1, 1, 2, -3, 3, F(exp10)(x))                            \
  X(exp2, 1, 1, 2, -3, 3, F(exp2)(x))                              \
  X(expm1, 1, 1, 1, -2, 2, F(expm1)(x))                            \
  X(fabs, 1, 0, 0, -1, 1, F(fabs)(x))                              \
  X(floor, 1, 0, 0, -9, 9, F(floor)(x))                            \
  X(fma, 2, 0, 0, -1, 1, F(fma)(x, y, -(REAL)((REAL)x * (REAL)y))) \
  X(fmax, 2, 0, 0, -1, 1, F(fmax)(x, y) + 0)                       \
  X(fmin, 2, 0, 0, -1, 1, F(fmin)(x, y) + 0)                       \
  X(fmod, 2, 0, 0, -9, 9, F(fmod)(x, y))                           \
  X(hypot, 2, 2, 3, -1, 1, F(hypot)(x, y))                         \
  X(ldexp, 2, 0, 0, -2200, 2200, F(ldexp)(x, (int)BELOW(y, 2e9)))  \
  X(log, 1, 1, 1, 0, 3, F(log)(x))                                 \
  X(log10, 1, 1, 2, 0, 3, F(log10)(x))                             \
  X(log1p, 1, 1, 1, -1, 2, F(log1p)(x))                            \
  X(log2, 1, 1, 1, 0, 3, F(log2)(x))                               \
  X(lrint, 1, 0, 0, -9, 9, F(lrint)(BELOW(x, 9e18)))               \
  X(lround, 1, 0, 0, -9, 9, F(lround)(BELOW(x, 9e18)))             \
  X(nearbyint, 1, 0, 0, -9, 9, F(nearbyint)(x))                    \
  X(pow, 2, 2, 4, 0, 3, F(pow)(x, y))                              \
  X(rint, 1, 0, 0, -9, 9, F(rint)(x))                              \
  X(round, 1, 0, 0, -9, 9, F(round)(x))                            \
  X(scalbn, 2, 0, 0, -300, 300, F(scalbn)(x, (int)BELOW(y, 2e9)))  \
  X(sin, 1, 2, 2, -7, 7, F(sin)(x))                                \
  X(sincos, 2, 2, 2, -7, 7, (F(sincos)(x, &s, &c), y < 0 ? s : c)) \
  X(sinh, 1, 2, 3, -3, 3, F(sinh)(x))                              \
  X(sqrt, 1, 0, 0, 0, 4, F(sqrt)(x))                               \
  X(tan, 1, 2, 4, -7, 7, F(tan)(x))                                \
  X(tanh, 1, 1, 2, -3, 3, F(tanh)(x))                              \
  X(trunc, 1, 0, 0, -9, 9, F(trunc)(x))

// For an argument that becomes an integer.
#define BELOW(x, limit) ((x) > -(limit) && (x) < (limit) ? (x) : 0)

// Arguments and results travel as doubles, which hold every float.
typedef struct {
  double x, y, result;
} Point;

#define KERNEL(name, call)                                                   \
  static void name(Point* points, int count) {                               \
    _Pragma("acc parallel loop copy(points[:count])") for (int i = 0;        \
                                                           i < count; ++i) { \
      __attribute__((unused)) REAL x = points[i].x, y = points[i].y, s, c;   \
      points[i].result = (REAL)(call);                                       \
    }                                                                        \
  }
#define REFERENCE(name, call)                             \
  static long double name(long double x, long double y) { \
    __attribute__((unused)) long double s, c;             \
    return call;                                          \
  }

#define REAL double
#define F(name) name
#define X(name, arguments, a, b, low, high, call) KERNEL(name##_double, call)
FUNCTIONS(X)
#undef X
#undef F
#define F(name) name##l
#define X(name, arguments, a, b, low, high, call) \
  REFERENCE(name##_double_reference, call)
FUNCTIONS(X)
#undef X
#undef REAL
#define REAL float
#define X(name, arguments, a, b, low, high, call) \
  REFERENCE(name##_float_reference, call)
FUNCTIONS(X)
#undef X
#undef F
#define F(name) name##f
#define X(name, arguments, a, b, low, high, call) KERNEL(name##_float, call)
FUNCTIONS(X)
#undef X

typedef struct {
  const char* name;
  bool is_float;
  bool is_binary;
  int allowed_ulps;
  double low, high;
  void (*kernel)(Point*, int);
  long double (*reference)(long double, long double);
} Function;

static double narrow(const Function* f, long double x) {
  return f->is_float ? (float)x : (double)x;
}

// Each is tried with both signs, and so are its neighbours.
static const double kEdges[] = {
    0, 0.5, 1, 2, 2.5, 3, FLT_MIN, FLT_MAX, DBL_MIN, DBL_MAX, INFINITY, NAN,
    0x1p23, 0x1p52,
    // Only functions of one argument get the rest.
    0x1p-149, 0x1p-24, 0x1p-53, 0x1p16, 0x1p30, 0x1p24, 0x1p53, 1.5, 17.5, 20,
    37.5, M_SQRT2, M_SQRT1_2, M_PI_4, M_PI_2, M_PI,
    // Where exponentials overflow, become subnormal and vanish.
    88.72283905206835, 89.41598623262830, 87.33654475055310, 103.97207708399179,
    709.782712893384, 710.4758600739439, 708.3964185322641, 745.1332191019412,
    128, 150, 1024, 1075, 10.05, 27.22,
    // The float and the double that lie nearest to a multiple of pi/2.
    16367173 * 0x1p72, 6381956970095103 * 0x1p797};
enum {
  kVariants = 6,
  kUnaryEdges = kVariants * (sizeof kEdges / sizeof *kEdges),
  kBinaryEdges = kVariants * 14,
};

static double edge(const Function* f, int index) {
  double x = narrow(f, kEdges[index / kVariants]);
  if (index % 3 != 0) {
    const double toward = index % 3 == 1 ? 0 : INFINITY;
    x = f->is_float ? nextafterf(x, toward) : nextafter(x, toward);
  }
  return index % kVariants < 3 ? x : -x;
}

static double between(double low, double high) {
  return low + (high - low) * (drand48() + 0x1p-48 * drand48());
}

static double either_sign(double x) { return lrand48() % 2 ? x : -x; }

static double random_argument(const Function* f) {
  const double range = f->is_float ? 150 : 1075;  // Of binary exponents.
  switch (lrand48() % 8) {
    case 0:
      return either_sign(exp2(between(-range, range)));
    case 1:
      return either_sign(exp2(between(-32, 32)));
    case 2:
      return between(-range, range);
    case 3:
      return either_sign(1 + either_sign(exp2(between(-54, 0))));
    case 4:
      return M_PI_2 * floor(exp2(between(0, 34)));
    default:
      return between(f->low, f->high);
  }
}

static Point random_point(const Function* f) {
  const double x = narrow(f, random_argument(f));
  double y = random_argument(f);
  // Few pairs give a finite power by chance.
  if (strcmp(f->name, "pow") == 0 && lrand48() % 2) {
    y = between(-1, 1) * (f->is_float ? 150 : 1075) / log2(fabs(x));
    if (x < 0) y = rint(y);
  }
  return (Point){x, narrow(f, y)};
}

// Numbers of the function's type, counted from zero.
static int64_t ordinal(const Function* f, double x) {
  const union {
    float real;
    int32_t bits;
  } as_float = {fabs(x)};
  const union {
    double real;
    int64_t bits;
  } as_double = {fabs(x)};
  return f->is_float ? as_float.bits : as_double.bits;
}

static double error_in_ulps(const Function* f, double result,
                            long double exact) {
  if (!isfinite(result) || !isfinite(exact) || exact == 0) return 0;
  const int ulp = f->is_float ? fmax(ilogbl(exact) - 23, -149)
                              : fmax(ilogbl(exact) - 52, -1074);
  return ldexpl(fabsl(result - exact), -ulp);
}

static bool is_acceptable(const Function* f, double result, long double exact) {
  if (isnan(exact) || isnan(result)) return isnan(exact) && isnan(result);
  if (!signbit(exact) != !signbit(result)) return false;
  if (exact == 0 || isinf(exact)) return result == exact;
  // The reference is rounded too, so it may lie midway between two numbers.
  if (isfinite(result) && error_in_ulps(f, result, exact) <= 0.5) return true;
  return llabs(ordinal(f, result) - ordinal(f, narrow(f, exact))) <=
         f->allowed_ulps;
}

static bool passes(const Function* f, int random_points) {
  const int edges = f->is_binary ? kBinaryEdges * kBinaryEdges : kUnaryEdges;
  const int count = edges + random_points;
  Point* points = malloc(count * sizeof *points);
  CHECK(points != NULL);
  for (int i = 0; i < count; ++i) {
    points[i] = i >= edges     ? random_point(f)
                : f->is_binary ? (Point){edge(f, i / kBinaryEdges),
                                         edge(f, i % kBinaryEdges)}
                               : (Point){edge(f, i)};
  }
  f->kernel(points, count);

  const char* suffix = f->is_float ? "f" : "";
  int failures = 0;
  double worst = 0;
  for (const Point* p = points; p < points + count; ++p) {
    const long double exact = f->reference(p->x, p->y);
    worst = fmax(worst, error_in_ulps(f, p->result, exact));
    if (!is_acceptable(f, p->result, exact) && ++failures <= 3) {
      printf("FAILED: %s%s(%a, %a) is %a, not %a\n", f->name, suffix, p->x,
             p->y, p->result, narrow(f, exact));
    }
  }
  printf("%s%s %.2f ulp\n", f->name, suffix, worst);
  free(points);
  return failures == 0;
}

int main(int argc, char** argv) {
  const int random_points = argc > 1 ? atoi(argv[1]) : 2000;
  srand48(argc > 2 ? atoi(argv[2]) : 1);
#define ROW(name, arguments, type, is_float, ulps, low, high) \
  {#name, is_float, arguments == 2, ulps,                     \
   low,   high,     name##type,     name##type##_reference},
#define X(name, arguments, double_ulps, float_ulps, low, high, call) \
  ROW(name, arguments, _double, false, double_ulps, low, high)       \
  ROW(name, arguments, _float, true, float_ulps, low, high)
  const Function functions[] = {FUNCTIONS(X)};
  bool passed = true;
  for (size_t i = 0; i < sizeof functions / sizeof *functions; ++i) {
    passed &= passes(&functions[i], random_points);
  }
  return !passed;
}
