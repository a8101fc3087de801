// Attached pointers: making them, undoing them, and keeping them true while
// their parents and targets come, move and go.

#ifndef RUNTIME_DATA_ATTACH_H_
#define RUNTIME_DATA_ATTACH_H_

#include "absl/types/span.h"
#include "runtime/clause/clause.h"
#include "runtime/clause/ranges.h"
#include "runtime/data/transaction.h"

namespace libacc {

// Stands for the host bytes of a pointer or descriptor.
uint64_t PointerFingerprint(HostRange pointer);

// Returns whether there is now something to detach.
bool Attach(Transaction& transaction, const PointerClause& clause);
// The pointer of a `declare` variable has changed: its device copy, if it has
// one, follows whatever its count was.
void AttachDeclared(Transaction& transaction, PointerClause clause);
// Comes after the directive has dropped its counts, and before mappings leave.
void Detach(Transaction& transaction, const PointerClause& clause);

// Whether the target is still present and the host pointer is as it was.
bool IsCurrent(const Attachment& attachment);

// Writes the pointer to `device`, with `value` in its first 8 bytes.
void WritePointer(Transaction& transaction, HostRange pointer,
                  DeviceAddress value, DeviceAddress device, SeenBy seen_by);

// The mapping that held `range` has just been removed.
void ForgetAttachments(Transaction& transaction, HostRange range);
// The member has just moved away from `old_device`.
void FollowMove(Transaction& transaction, const Mapping& member,
                DeviceAddress old_device);

// Copies parts of a mapping, leaving out its attached pointers: those never
// cross. `ranges` are sorted and disjoint.
void CopyAroundPointers(Transaction& transaction, const Mapping& mapping,
                        absl::Span<const HostRange> ranges,
                        Transfer::Kind kind);
// The same for elements with gaps, the first of which lies at that offset.
void CopyElements(Transaction& transaction, const Mapping& mapping,
                  HostRange hull, const Shape& elements, size_t first_element,
                  Transfer::Kind kind, const char* name);

}  // namespace libacc

#endif  // RUNTIME_DATA_ATTACH_H_
