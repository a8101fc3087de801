#include "runtime/facts/known_site.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "runtime/facts/item.h"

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

auto KeyOf(const accx_site& site) {
  return std::tuple(site.items, site.item_count, site.line, site.kind,
                    site.file, site.function, site.routine);
}

void FindForm(KnownSite& known) {
  const accx_site& site = known.site;
  const bool is_update = site.kind == accx_site_update;
  constexpr int kAnywhere = accx_item_is_scalar | accx_item_unwritten;
  const int harmless =
      is_update ? kAnywhere | accx_item_if_present | accx_item_has_parent |
                      accx_item_has_pointer | accx_item_pointer_is_member
                : kAnywhere;
  uint32_t first_value = 0;
  for (const accx_item& facts : absl::MakeSpan(site.items, site.item_count)) {
    const Item item = {facts, nullptr, nullptr};
    if (!is_update || facts.kind != accx_item_async || first_value > 0) {
      if (!item.is_data() || item.is_update() != is_update ||
          item.Has(~harmless) || facts.indirections != 0) {
        return;
      }
      known.plain_items.push_back({first_value, facts.rank, facts.kind});
    }
    first_value += item.value_count();
  }
  if (site.kind == accx_site_data) {
    const auto only_counts = [](PlainItem item) {
      return item.rank == 0 && item.kind == accx_item_present;
    };
    known.form = std::ranges::all_of(known.plain_items, only_counts)
                     ? KnownSite::Form::kPresentRegion
                     : KnownSite::Form::kPlainRegion;
  }
  if (is_update && known.plain_items.size() == 1)
    known.form = KnownSite::Form::kPlainUpdate;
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
  FindForm(known);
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

const KnownSite& InternSite(const accx_site& site) {
  if (const KnownSite* known = FindRecentSite(&site)) return *known;
  const KnownSite& known = FindOrCopy(site);
  known_site_internal::PlaceOf(&site).store(&known, std::memory_order_release);
  return known;
}

}  // namespace libacc::facts
