// The strings of a site, copied once. The site goes when its library is
// unloaded, but a mapping or a report may name it later.

#ifndef RUNTIME_FACTS_KNOWN_SITE_H_
#define RUNTIME_FACTS_KNOWN_SITE_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <vector>

#include "include/accx_facts.h"
#include "runtime/base/call_site.h"

namespace libacc::facts {

// An item that names data, and no more.
struct PlainItem {
  uint32_t first_value;
  uint8_t rank;
  uint8_t kind;  // An accx_item_kind.
};

struct KnownSite {
  // The two forms that can take a short way, without being decoded.
  enum class Form : uint8_t {
    kOther,
    kPlainRegion,    // A `data` construct that has only plain items.
    kPresentRegion,  // The same, and each is a `present` clause of rank 0.
    kPlainUpdate,  // Of one plain item. Any value before it is that of `async`.
  };

  accx_site site;  // Only to recognise it: its pointers may dangle.
  Caller caller;
  Caller end;                      // Of the region that it begins.
  std::vector<const char*> names;  // One for each item.
  Form form = Form::kOther;
  std::vector<PlainItem> plain_items = {};
};

// Lasts as long as the process. The site is of this version.
const KnownSite& InternSite(const accx_site& site);

namespace known_site_internal {

inline std::atomic<const KnownSite*>& PlaceOf(const accx_site* site) {
  // The sites of one file lie side by side, and so get different places.
  constexpr size_t kPlaces = 8192;
  static constinit std::array<std::atomic<const KnownSite*>, kPlaces> recent;
  return recent[reinterpret_cast<uintptr_t>(site) / 16 % kPlaces];
}

}  // namespace known_site_internal

// What InternSite has returned for the site lately, or null. It takes no lock.
// Another library may come to lie at the same address, so all of the site
// counts.
inline const KnownSite* FindRecentSite(const accx_site* site) {
  const KnownSite* const known =
      known_site_internal::PlaceOf(site).load(std::memory_order_acquire);
  return known != nullptr && site != nullptr &&
                 std::memcmp(&known->site, site, sizeof *site) == 0
             ? known
             : nullptr;
}

}  // namespace libacc::facts

#endif  // RUNTIME_FACTS_KNOWN_SITE_H_
