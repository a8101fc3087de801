#include "runtime/present/attachments.h"

#include <cstdint>

namespace libacc {

Attachments::~Attachments() {
  while (const Node* last = by_pointer_.AtOrBelow(UINTPTR_MAX)) {
    Erase(last->attachment.pointer.begin);
  }
}

Attachments::Node* Attachments::FindNode(HostAddress pointer) const {
  Node* const node = by_pointer_.AtOrBelow(pointer.value());
  return node != nullptr && node->attachment.pointer.begin == pointer ? node
                                                                      : nullptr;
}

Attachment* Attachments::Find(HostAddress pointer) {
  Node* const node = FindNode(pointer);
  return node != nullptr ? &node->attachment : nullptr;
}

Attachments::List Attachments::WithPointerIn(HostRange range) const {
  List found;
  if (!AnyPointerIn(range)) return found;
  const Node* node = by_pointer_.AtOrBelow(range.begin.value());
  if (node == nullptr || !node->attachment.pointer.Overlaps(range)) {
    node = by_pointer_.Above(range.begin.value());
  }
  while (node != nullptr && node->attachment.pointer.begin < range.end()) {
    found.push_back(node->attachment);
    node = by_pointer_.Above(node->attachment.pointer.begin.value());
  }
  return found;
}

Attachments::List Attachments::WithTargetIn(HostRange range) const {
  List found;
  for (const Node* head = by_target_.Above(range.begin.value() - 1);
       head != nullptr && head->attachment.target < range.end();
       head = by_target_.Above(head->attachment.target.value())) {
    for (const Node* node = head; node != nullptr; node = node->next) {
      found.push_back(node->attachment);
    }
  }
  return found;
}

void Attachments::Set(const Attachment& attachment) {
  Node* const node = new Node{.attachment = attachment};
  if (AnyPointerIn(attachment.pointer)) {
    for (const Attachment& old : WithPointerIn(attachment.pointer)) {
      Erase(old.pointer.begin);
    }
  }
  by_pointer_.Insert(node->attachment.pointer.begin.value(), node);
  Link(*node);
}

void Attachments::Erase(HostAddress pointer) {
  Node* const node = FindNode(pointer);
  if (node == nullptr) return;
  Unlink(*node);
  by_pointer_.Erase(pointer.value());
  delete node;
}

void Attachments::ClearTarget(HostAddress pointer) {
  Node& node = *FindNode(pointer);
  Unlink(node);
  node.attachment.target = {};
}

void Attachments::Link(Node& node) {
  const HostAddress target = node.attachment.target;
  if (!target) return;
  Node* const head = by_target_.AtOrBelow(target.value());
  if (head == nullptr || head->attachment.target != target) {
    by_target_.Insert(target.value(), &node);
    return;
  }
  node.previous = head;
  node.next = head->next;
  if (node.next != nullptr) node.next->previous = &node;
  head->next = &node;
}

void Attachments::Unlink(Node& node) {
  const uintptr_t target = node.attachment.target.value();
  if (target == 0) return;
  if (node.next != nullptr) node.next->previous = node.previous;
  if (node.previous != nullptr) {
    node.previous->next = node.next;
    return;
  }
  by_target_.Erase(target);
  if (node.next != nullptr) by_target_.Insert(target, node.next);
}

}  // namespace libacc
