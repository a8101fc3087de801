#include "runtime/present/attachments.h"

#include <iterator>

namespace libacc {

Attachment* Attachments::Find(HostAddress pointer) {
  const auto it = by_pointer_.find(pointer);
  return it != by_pointer_.end() ? &it->second : nullptr;
}

Attachments::ByPointer::const_iterator Attachments::FirstEndingAfter(
    HostAddress address) const {
  const auto above = by_pointer_.upper_bound(address);
  if (above == by_pointer_.begin()) return above;
  const auto below = std::prev(above);
  return below->second.pointer.Contains(address) ? below : above;
}

Attachments::List Attachments::WithPointerIn(HostRange range) const {
  List found;
  for (auto it = FirstEndingAfter(range.begin);
       it != by_pointer_.end() && it->first < range.end(); ++it) {
    found.push_back(it->second);
  }
  return found;
}

Attachments::List Attachments::WithTargetIn(HostRange range) const {
  List found;
  for (auto it = targets_and_pointers_.lower_bound({range.begin, {}});
       it != targets_and_pointers_.end() && it->first < range.end(); ++it) {
    found.push_back(by_pointer_.find(it->second)->second);
  }
  return found;
}

void Attachments::Set(const Attachment& attachment) {
  for (const Attachment& old : WithPointerIn(attachment.pointer)) {
    Erase(old.pointer.begin);
  }
  by_pointer_.emplace(attachment.pointer.begin, attachment);
  if (attachment.target) {
    targets_and_pointers_.emplace(attachment.target, attachment.pointer.begin);
  }
}

void Attachments::Erase(HostAddress pointer) {
  const auto it = by_pointer_.find(pointer);
  if (it == by_pointer_.end()) return;
  targets_and_pointers_.erase({it->second.target, pointer});
  by_pointer_.erase(it);
}

}  // namespace libacc
