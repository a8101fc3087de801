// Writes a site and its values as a compiler would. For tests.

#ifndef RUNTIME_FACTS_SITE_BUILDER_H_
#define RUNTIME_FACTS_SITE_BUILDER_H_

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "include/accx_facts.h"

namespace libacc::facts {

class SiteBuilder {
 public:
  // A number or an address.
  struct Value {
    // NOLINTBEGIN(google-explicit-constructor)
    template <std::integral Number>
    Value(Number number) : word(static_cast<intptr_t>(number)) {}
    Value(const volatile void* address)
        : word(reinterpret_cast<intptr_t>(address)) {}
    // NOLINTEND(google-explicit-constructor)

    intptr_t word;
  };

  // Each builder has a line of its own, since its memory may be an earlier
  // one's.
  explicit SiteBuilder(accx_site_kind kind)
      : site_{ACCX_FACTS_VERSION, static_cast<uint16_t>(kind), ++last_line,
              "ocean.c", "step"} {}

  SiteBuilder& Add(accx_item item, std::initializer_list<Value> values) {
    items_.push_back(item);
    names_.push_back(item.name);
    for (const Value value : values) values_.push_back(value.word);
    site_.items = items_.data();
    site_.item_count = items_.size();
    return *this;
  }

  const accx_site* site() const { return &site_; }
  const intptr_t* values() const { return values_.data(); }
  const std::vector<const char*>& names() const { return names_; }

 private:
  static inline uint32_t last_line = 0;

  accx_site site_;
  std::vector<accx_item> items_;
  std::vector<const char*> names_;
  std::vector<intptr_t> values_;
};

}  // namespace libacc::facts

#endif  // RUNTIME_FACTS_SITE_BUILDER_H_
