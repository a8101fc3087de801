#ifndef RUNTIME_PRESENT_ATTACHMENTS_H_
#define RUNTIME_PRESENT_ATTACHMENTS_H_

#include <cstdint>
#include <utility>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "absl/container/inlined_vector.h"
#include "runtime/base/address.h"

namespace libacc {

// A host pointer whose device copy points at the device copy of its target.
// While the pointer itself is absent, this is what a late parent will adopt.
struct Attachment {
  HostRange pointer;   // 8 bytes, or a whole Fortran descriptor.
  HostAddress target;  // A byte of the target; null once that has left.
  DeviceAddress device_value;
  uint64_t fingerprint =
      0;  // Of the pointer's host bytes when it was attached.
  uint64_t count = 0;
};

// The attachments of one device, by pointer and by target. Their pointers are
// disjoint. Not thread-safe.
class Attachments {
 public:
  using List = absl::InlinedVector<Attachment, 2>;

  bool empty() const { return by_pointer_.empty(); }

  // Valid until the next change. Only the count may be written.
  Attachment* Find(HostAddress pointer);

  // In address order.
  List WithPointerIn(HostRange range) const;
  List WithTargetIn(HostRange range) const;
  bool AnyPointerIn(HostRange range) const {
    if (empty()) return false;
    const auto first = FirstEndingAfter(range.begin);
    return first != by_pointer_.end() && first->first < range.end();
  }

  // Replaces those that its pointer overlaps.
  void Set(const Attachment& attachment);
  void Erase(HostAddress pointer);

 private:
  using ByPointer = absl::btree_map<HostAddress, Attachment>;

  ByPointer::const_iterator FirstEndingAfter(HostAddress address) const;

  ByPointer by_pointer_;
  absl::btree_set<std::pair<HostAddress, HostAddress>> targets_and_pointers_;
};

}  // namespace libacc

#endif  // RUNTIME_PRESENT_ATTACHMENTS_H_
