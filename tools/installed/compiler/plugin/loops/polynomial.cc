#include "tools/installed/compiler/plugin/loops/polynomial.h"

#include <algorithm>
#include <utility>

namespace libacc::plugin {

Polynomial::Polynomial(int64_t constant) { Add({}, constant); }

Polynomial Polynomial::Of(Monomial monomial, int64_t coefficient) {
  std::ranges::sort(monomial);
  Polynomial result;
  result.Add(monomial, coefficient);
  return result;
}

std::optional<int64_t> Polynomial::AsConstant() const {
  if (!Leading().empty()) return std::nullopt;
  return CoefficientOf({});
}

int64_t Polynomial::CoefficientOf(const Monomial& monomial) const {
  const auto found = terms_.find(monomial);
  return found == terms_.end() ? 0 : found->second;
}

Monomial Polynomial::Leading() const {
  Monomial leading;
  for (const auto& [monomial, coefficient] : terms_) {
    if (monomial.size() > leading.size()) leading = monomial;
  }
  return leading;
}

bool Polynomial::Mentions(const std::function<bool(SymbolId)>& matches) const {
  return std::ranges::any_of(terms_, [&](const auto& term) {
    return std::ranges::any_of(term.first, matches);
  });
}

void Polynomial::Add(const Monomial& monomial, uint64_t coefficient) {
  int64_t& sum = terms_[monomial];
  sum = static_cast<int64_t>(sum + coefficient);
  if (sum == 0) terms_.erase(monomial);
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
  for (const auto& [monomial, coefficient] : b.terms_) {
    a.Add(monomial, coefficient);
  }
  return a;
}

Polynomial operator-(const Polynomial& a, const Polynomial& b) {
  return a + b * -1;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  Polynomial product;
  for (const auto& [left, x] : a.terms_) {
    for (const auto& [right, y] : b.terms_) {
      Monomial both(left.size() + right.size());
      std::ranges::merge(left, right, both.begin());
      product.Add(both, static_cast<uint64_t>(x) * y);
    }
  }
  return product;
}

}  // namespace libacc::plugin
