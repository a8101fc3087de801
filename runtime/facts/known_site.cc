#include "runtime/facts/known_site.h"

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"

namespace libacc::facts {
namespace {

const char* DirectiveName(int kind) {
  constexpr std::array kNames = {
      "enter data", "exit data", "update",   "host_data",      "wait",
      "init",       "shutdown",  "set",      "acc_is_present", "declare",
      "data",       "declare",   "parallel", "kernels",        "serial"};
  static_assert(kNames.size() == accx_site_serial + 1);
  return kind <= accx_site_serial ? kNames[kind] : "directive";
}

// Another library may come to lie at the same address, so all of it counts.
auto KeyOf(const accx_site& site) {
  return std::tuple(site.items, site.item_count, site.line, site.kind,
                    site.file, site.function, site.routine);
}

KnownSite CopyOf(const accx_site& site) {
  const char* const name = site.routine != nullptr ? InternName(site.routine)
                                                   : DirectiveName(site.kind);
  const Caller caller = {name, InternName(site.file),
                         static_cast<int>(site.line),
                         InternName(site.function)};
  KnownSite known = {site, caller, caller, {}};
  known.end.name = InternName(absl::StrCat("end of ", name).c_str());
  for (const accx_item& item : absl::MakeSpan(site.items, site.item_count)) {
    known.names.push_back(InternName(item.name));
  }
  return known;
}

const KnownSite& FindOrCopy(const accx_site& site) {
  static constinit std::mutex mutex;
  static auto* const all = new std::map<decltype(KeyOf(site)), KnownSite>;

  const std::lock_guard lock(mutex);
  const auto [place, is_new] = all->try_emplace(KeyOf(site));
  if (is_new) place->second = CopyOf(site);
  return place->second;
}

}  // namespace

const KnownSite& Know(const accx_site& site) {
  // The sites of one file lie side by side, and so get different places.
  constexpr size_t kPlaces = 8191;
  static constinit std::array<std::atomic<const KnownSite*>, kPlaces> recent;

  auto& place = recent[reinterpret_cast<uintptr_t>(&site) / 16 % kPlaces];
  const KnownSite* known = place.load(std::memory_order_acquire);
  if (known == nullptr || KeyOf(known->site) != KeyOf(site)) [[unlikely]] {
    known = &FindOrCopy(site);
    place.store(known, std::memory_order_release);
  }
  return *known;
}

}  // namespace libacc::facts
