#ifndef RUNTIME_PRESENT_ATTACHMENTS_H_
#define RUNTIME_PRESENT_ATTACHMENTS_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "runtime/base/address.h"
#include "runtime/present/address_index.h"
#include "runtime/present/slots.h"

namespace libacc {

// A host pointer whose device copy points at the device copy of its target.
//
// `count` is the specification's, and is 0 while the pointer is absent. An
// attach that finds it absent is *remembered* instead, and a parent that comes
// later *adopts* it: the device's pointer is written, but the count stays 0.
struct Attachment {
  HostRange pointer;   // 8 bytes, or a whole Fortran descriptor.
  HostAddress target;  // A byte of the target; null once that has left.
  DeviceAddress device_value;
  // Of the pointer's host bytes when it was attached.
  uint64_t fingerprint = 0;
  uint64_t count = 0;
  HostAddress host_value = {};  // That `device_value` stands for.
  uint32_t remembered = 0;
  bool is_declared =
      false;  // `declare` holds one count, which no detach takes.
};

// The attachments of one device, by pointer and by target. Their pointers are
// disjoint. Not thread-safe.
class Attachments {
 public:
  using List = absl::InlinedVector<Attachment, 2>;

  Attachments() = default;
  ~Attachments();
  Attachments(const Attachments&) = delete;
  Attachments& operator=(const Attachments&) = delete;

  bool empty() const { return by_pointer_.empty(); }

  // Valid until it is erased or replaced. Only the counts may be written.
  Attachment* Find(HostAddress pointer);

  // In address order. The range is not empty.
  List WithPointerIn(HostRange range) const;
  List WithTargetIn(HostRange range) const;
  bool AnyPointerIn(HostRange range) const {
    const Node* const last = by_pointer_.AtOrBelow((range.end() - 1).value());
    return last != nullptr && last->attachment.pointer.Overlaps(range);
  }

  // Replaces those that its pointer overlaps.
  void Set(const Attachment& attachment);
  void Erase(HostAddress pointer);
  // The target of the attachment at `pointer` has left.
  void ClearTarget(HostAddress pointer);

 private:
  // Those with the same target form a list, whose head is in the index.
  struct Node : InSlots<Node> {
    Attachment attachment;
    Node* previous = nullptr;
    Node* next = nullptr;
  };

  Node* FindNode(HostAddress pointer) const;
  void Link(Node& node);
  void Unlink(Node& node);

  AddressIndex<Node> by_pointer_;  // Owns the nodes.
  AddressIndex<Node> by_target_;
};

}  // namespace libacc

#endif  // RUNTIME_PRESENT_ATTACHMENTS_H_
