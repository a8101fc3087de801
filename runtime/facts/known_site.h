// The strings of a site, copied once. The site goes when its library is
// unloaded, but a mapping or a report may name it later.

#ifndef RUNTIME_FACTS_KNOWN_SITE_H_
#define RUNTIME_FACTS_KNOWN_SITE_H_

#include <vector>

#include "include/accx_facts.h"
#include "runtime/base/call_site.h"

namespace libacc::facts {

struct KnownSite {
  accx_site site;  // Only to recognise it: its pointers may dangle.
  Caller caller;
  Caller end;                      // Of the region that it begins.
  std::vector<const char*> names;  // One for each item.
};

// Lasts as long as the process. After the first call for a site it takes no
// lock. The site is of this version.
const KnownSite& Know(const accx_site& site);

}  // namespace libacc::facts

#endif  // RUNTIME_FACTS_KNOWN_SITE_H_
