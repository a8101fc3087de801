#include "tests/model/facts.h"

#include <accx.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace libacc::model {
namespace {

// In the order of Action.
constexpr accx_item_kind kItemKinds[] = {
    accx_item_copy,    accx_item_copyin,    accx_item_copyout, accx_item_create,
    accx_item_present, accx_item_no_create, accx_item_delete,  accx_item_attach,
    accx_item_detach,  accx_item_self,      accx_item_device};

// A compiler's items are constants, and libacc knows a site by their address.
const accx_item* AsConstants(const std::vector<accx_item>& items) {
  static thread_local std::unordered_map<std::string, std::vector<accx_item>>
      all;
  const std::string bytes(reinterpret_cast<const char*>(items.data()),
                          items.size() * sizeof(accx_item));
  return all.try_emplace(bytes, items).first->second.data();
}

class Site {
 public:
  Site(const Operation& operation, uint8_t* arena) : arena_(arena) {
    AddOption(accx_item_async, operation.queue);
    if (operation.awaited) AddOption(accx_item_wait, *operation.awaited);
    const int flags = (operation.finalize ? accx_item_finalize : 0) |
                      (operation.if_present ? accx_item_if_present : 0);
    for (const Clause& clause : operation.clauses) AddClause(clause, flags);
  }

  template <typename Result>
  void Call(Result (*entry_point)(const accx_site*, const intptr_t*),
            accx_site_kind kind) {
    const accx_site site = {.version = ACCX_FACTS_VERSION,
                            .kind = static_cast<uint16_t>(kind),
                            .items = AsConstants(items_),
                            .item_count = items_.size()};
    entry_point(&site, values_.data());
  }

 private:
  void AddOption(accx_item_kind kind, int value) {
    items_.push_back({.kind = static_cast<uint8_t>(kind)});
    values_.push_back(value);
  }

  void AddRange(Range range) {
    values_.push_back(reinterpret_cast<intptr_t>(arena_ + range.begin));
    values_.push_back(static_cast<intptr_t>(range.size));
  }

  void AddClause(const Clause& clause, int flags) {
    if (NamesData(clause)) {
      AddRange(clause.range);
      for (const auto& [count, stride] : clause.dimensions) {
        values_.insert(values_.end(), {static_cast<intptr_t>(count), stride});
      }
      if (clause.pointer) flags |= accx_item_has_pointer;
    }
    if (clause.pointer) {
      AddRange(PointerAt(*clause.pointer));
      flags |= accx_item_pointer_is_member;
    }
    if (clause.is_member) {
      values_.push_back(reinterpret_cast<intptr_t>(
          arena_ + StructAround(clause.range.begin).begin));
      flags |= accx_item_has_parent;
    }
    if (clause.is_implicit) flags |= accx_item_implicit;
    if (clause.is_zeroed) flags |= accx_item_zero;
    items_.push_back({.kind = static_cast<uint8_t>(
                          kItemKinds[static_cast<int>(clause.action)]),
                      .rank = static_cast<uint8_t>(clause.dimensions.size()),
                      .flags = static_cast<uint16_t>(flags)});
  }

  uint8_t* const arena_;
  std::vector<accx_item> items_;
  std::vector<intptr_t> values_;
};

}  // namespace

void CallWithFacts(const Operation& operation, uint8_t* arena) {
  Site site(operation, arena);
  switch (operation.kind) {
    case Kind::kEnter:
      return site.Call(accx_execute, accx_site_enter_data);
    case Kind::kExit:
      return site.Call(accx_execute, accx_site_exit_data);
    case Kind::kUpdate:
      return site.Call(accx_execute, accx_site_update);
    case Kind::kBeginRegion:
      return site.Call(accx_region_begin, accx_site_data);
    default:
      return accx_region_end();
  }
}

}  // namespace libacc::model
