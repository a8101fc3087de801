// The ways in which a kernel can use a mathematical function, other than one
// plain call.

#define _GNU_SOURCE

#include <math.h>

#include "tests/support/check.h"

enum { kCount = 300 };

static int is_near(double a, double b) {
  return fabs(a - b) <= 1e-13 * fabs(b);
}

// An error of one ulp is allowed, but nobody expects it of these.
static void results_that_can_be_exact_are(void) {
  int wrong = 0;
#pragma acc parallel loop reduction(+ : wrong)
  for (int n = 0; n <= 22; ++n) {
    double ten = 1;
    for (int i = 0; i < n; ++i) ten *= 10;
    wrong += pow(10, n) != ten || exp10(n) != ten || log10(ten) != n;
    wrong += n <= 10 && (powf(10, n) != ten || log10f(ten) != n);
  }
#pragma acc parallel loop reduction(+ : wrong)
  for (int n = -1074; n <= 1023; ++n) {
    const double two = ldexp(1, n);
    const double x = n;
    wrong += pow(2, n) != two || exp2(n) != two || log2(two) != n;
    wrong += pow(x, 3) != x * x * x || cbrt(x * x * x) != x;
    wrong += pow(x * x, 0.5) != fabs(x) || hypot(3 * x, 4 * x) != 5 * fabs(x);
    wrong += powf(x, 2) != x * x || (n >= -149 && n < 128 && exp2f(n) != two);
  }
  CHECK(wrong == 0);
}

#pragma acc routine seq
__attribute__((noipa)) static double apply(double (*function)(double),
                                           double x) {
  return function(x);
}

static void through_a_pointer(void) {
  double y[kCount];
#pragma acc parallel loop copyout(y)
  for (int i = 0; i < kCount; ++i)
    y[i] = apply(i % 2 ? sin : log, 1e20 + 1e19 * i) + sin(i);
  for (int i = 0; i < kCount; ++i)
    CHECK(is_near(y[i], (i % 2 ? sin : log)(1e20 + 1e19 * i) + sin(i)));
}

#pragma acc routine seq
__attribute__((noipa)) double erf(double x) { return x + 1; }

// libacc has no lgamma, and newlib's calls log.
static void beside_other_functions(void) {
  double y[kCount];
#pragma acc parallel loop copyout(y)
  for (int i = 0; i < kCount; ++i) y[i] = lgamma(i + 3) + log(i + 1) + erf(i);
  for (int i = 0; i < kCount; ++i)
    CHECK(is_near(y[i], lgamma(i + 3) + log(i + 1) + (i + 1)));
}

#define FOUR(text) text text text text

// More than are expanded in place.
#pragma acc routine seq
static double many_calls(double x) {
  FOUR(FOUR(FOUR(x = pow(x + 1, 0.999);)))
  return x;
}

static void in_great_numbers(void) {
  double y[kCount];
#pragma acc parallel loop copyout(y)
  for (int i = 0; i < kCount; ++i) y[i] = many_calls(i);
  for (int i = 0; i < kCount; ++i) CHECK(is_near(y[i], many_calls(i)));
}

// The lanes take different ways through these.
#pragma acc routine seq
static double uneven(int i) {
  const double x = ldexp(1.25, 37 * i % 1000);
  return sin(x) + fmod(x, 3) + exp(-x) + 2;
}

static void before_a_reduction_over_lanes(void) {
  double sums[4];
#pragma acc parallel loop gang copyout(sums)
  for (int gang = 0; gang < 4; ++gang) {
    double sum = uneven(gang);
#pragma acc loop vector reduction(+ : sum)
    for (int i = 0; i < kCount; ++i) sum += uneven(i + gang);
    sums[gang] = sum;
  }
  for (int gang = 0; gang < 4; ++gang) {
    double sum = uneven(gang);
    for (int i = 0; i < kCount; ++i) sum += uneven(i + gang);
    CHECK(is_near(sums[gang], sum));
  }
}

int main(void) {
  results_that_can_be_exact_are();
  through_a_pointer();
  beside_other_functions();
  in_great_numbers();
  before_a_reduction_over_lanes();
}
