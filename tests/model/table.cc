#include "tests/model/table.h"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace libacc::model {
namespace {

template <typename Item, typename Predicate>
const Item* Find(const std::vector<Item>& items, Predicate predicate) {
  const auto found = std::find_if(items.begin(), items.end(), predicate);
  return found == items.end() ? nullptr : &*found;
}

const Mapping* Member(const Table& table, Range range) {
  return Find(table.mappings, [&](const Mapping& mapping) {
    return mapping.is_member && mapping.range.Contains(range);
  });
}

const Mapping* Whole(const Table& table, Range range) {
  return Find(table.mappings, [&](const Mapping& mapping) {
    return !mapping.is_member && mapping.range.Contains(range);
  });
}

}  // namespace

const Mapping* Table::Innermost(Range range) const {
  const Mapping* member = Member(*this, range);
  return member != nullptr ? member : Whole(*this, range);
}

const Mapping* Table::Outermost(Range range) const {
  const Mapping* whole = Whole(*this, range);
  return whole != nullptr ? whole : Member(*this, range);
}

bool Table::IsAbsent(Range range) const {
  return Find(mappings, [&](const Mapping& mapping) {
           return mapping.range.Overlaps(range);
         }) == nullptr;
}

const Mapping* Table::FindMapping(int id) const {
  return Find(mappings,
              [&](const Mapping& mapping) { return mapping.id == id; });
}

Mapping& Table::MappingWith(int id) {
  return mappings[FindMapping(id) - mappings.data()];
}

std::vector<Attachment> Table::Links() const {
  std::vector<Attachment> links = attachments;
  for (const Attachment& late : remembered) {
    if (late.is_adopted) links.push_back(late);
  }
  return links;
}

std::optional<Attachment> Table::FindLink(size_t pointer) const {
  for (const Attachment& link : Links()) {
    if (link.pointer == pointer) return link;
  }
  return std::nullopt;
}

bool Table::OverlapsAttached(Range range) const {
  return Find(attachments, [&](const Attachment& attachment) {
           return PointerAt(attachment.pointer).Overlaps(range);
         }) != nullptr;
}

Attachment* FindIn(std::vector<Attachment>& list, size_t pointer) {
  const auto found = std::ranges::find(list, pointer, &Attachment::pointer);
  return found == list.end() ? nullptr : &*found;
}

void EraseFrom(std::vector<Attachment>& list, size_t pointer) {
  std::erase_if(list, [&](const Attachment& attachment) {
    return attachment.pointer == pointer;
  });
}

void Subtract(Range hole, std::vector<Range>& ranges) {
  for (size_t i = 0, count = ranges.size(); i < count; ++i) {
    const Range range = ranges[i];
    if (!range.Overlaps(hole)) continue;
    ranges[i].size = std::max(hole.begin, range.begin) - range.begin;
    if (hole.end() < range.end()) {
      ranges.push_back({hole.end(), range.end() - hole.end()});
    }
  }
  std::erase_if(ranges, [](Range range) { return range.size == 0; });
}

}  // namespace libacc::model
