// Polynomials with integer coefficients, for addresses and trip counts. Pure.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_POLYNOMIAL_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_POLYNOMIAL_H_

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace libacc::plugin {

using SymbolId = int;
// A product of symbols, in ascending order. The empty one is 1.
using Monomial = std::vector<SymbolId>;

class Polynomial {
 public:
  Polynomial() = default;
  // Implicit, so that formulas read as they do on paper.
  Polynomial(int64_t constant);  // NOLINT(google-explicit-constructor)
  static Polynomial Of(Monomial monomial, int64_t coefficient = 1);

  // No coefficient is zero.
  const std::map<Monomial, int64_t>& terms() const { return terms_; }
  bool is_zero() const { return terms_.empty(); }
  std::optional<int64_t> AsConstant() const;
  int64_t CoefficientOf(const Monomial& monomial) const;
  // One with the most symbols.
  Monomial Leading() const;
  bool Mentions(const std::function<bool(SymbolId)>& matches) const;

  friend Polynomial operator+(Polynomial a, const Polynomial& b);
  friend Polynomial operator-(const Polynomial& a, const Polynomial& b);
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
  auto operator<=>(const Polynomial&) const = default;

 private:
  // Coefficients wrap around, as addresses do.
  void Add(const Monomial& monomial, uint64_t coefficient);

  std::map<Monomial, int64_t> terms_;
};

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_POLYNOMIAL_H_
