#include "runtime/data/attach.h"

#include <cstring>
#include <string_view>

#include "absl/hash/hash.h"
#include "runtime/data/exposure.h"
#include "runtime/data/loose_descriptors.h"

namespace libacc {
namespace {

bool IsDescriptor(HostRange pointer) { return pointer.size > sizeof(void*); }

// Gives the device copy of a pointer the value, if there is such a copy.
void Patch(Transaction& transaction, HostRange pointer, DeviceAddress value) {
  if (const Mapping* parent = transaction.table().Find(pointer)) {
    WritePointer(transaction, {.pointer = pointer, .device_value = value},
                 parent->ToDevice(pointer.begin), VisibilityOf(*parent));
  }
}

void Unattach(Transaction& transaction, HostRange pointer) {
  transaction.attachments().Erase(pointer.begin);
  // An absent pointer's host memory may be gone too.
  if (transaction.table().Find(pointer) == nullptr) return;
  Patch(transaction, pointer,
        DeviceAddress(LoadPointer(pointer.begin).value()));
}

Transfer TransferOf(const Mapping& mapping, const RangeSeries& series,
                    Transfer::Kind kind) {
  const auto& [first, count, stride] = series;
  Transfer transfer = {kind,
                       VisibilityOf(mapping),
                       {first.begin, (count - 1) * stride + first.size},
                       mapping.ToDevice(first.begin)};
  if (count > 1) {
    const auto step = static_cast<ptrdiff_t>(stride);
    transfer.section = std::make_unique<Transfer::Section>(
        Transfer::Section{{first.size, {{count, step, step}}}});
  }
  return transfer;
}

}  // namespace

HostAddress LoadPointer(HostAddress pointer) {
  uintptr_t value = 0;
  std::memcpy(&value, pointer.pointer(), sizeof value);
  return HostAddress(value);
}

uint64_t PointerFingerprint(HostRange pointer) {
  if (!IsDescriptor(pointer)) return LoadPointer(pointer.begin).value();
  return absl::Hash<std::string_view>()(
      {static_cast<const char*>(pointer.begin.pointer()), pointer.size});
}

bool Attach(Transaction& transaction, const PointerClause& clause) {
  const HostRange pointer = clause.pointer;
  const Mapping* const parent = transaction.table().Find(pointer);
  if (parent == nullptr &&
      clause.if_absent != PointerClause::IfAbsent::kRemember) {
    if (clause.if_absent == PointerClause::IfAbsent::kIgnore) return false;
    HoldDescriptor(transaction, pointer);
    return true;
  }

  const HostAddress value = LoadPointer(pointer.begin);
  if (IsDescriptor(pointer) && (!value || clause.describes_nothing)) {
    // Kernels still ask for its bounds, and whether it is allocated.
    Unattach(transaction, pointer);
    return false;
  }
  const HostAddress target = value + clause.bias;
  Mapping* const pointee = value ? transaction.table().Find(target) : nullptr;
  if (pointee == nullptr) return false;

  Attachment attachment = {pointer, target,
                           pointee->ToDevice(target) - clause.bias,
                           PointerFingerprint(pointer), 1};
  Attachment* const old = transaction.attachments().Find(pointer.begin);
  // Another section's device copy may have the same bias by chance.
  if (old != nullptr && pointee->host.Contains(old->target) &&
      old->device_value == attachment.device_value) {
    attachment.count = ++old->count;
    if (old->fingerprint == attachment.fingerprint) return true;
  }
  transaction.attachments().Set(attachment);
  if (parent != nullptr) {
    if (VisibilityOf(*parent) == Visibility::kExposed) {
      ExposeReachable(transaction, *pointee);
    }
    transaction.Note(EventKind::kAttach, pointer.begin, attachment.device_value,
                     pointer.size);
    Patch(transaction, pointer, attachment.device_value);
  }
  return true;
}

void Detach(Transaction& transaction, const PointerClause& clause) {
  if (clause.if_absent == PointerClause::IfAbsent::kHold) {
    ReleaseDescriptor(transaction, clause);
  }
  Attachment* const attachment =
      transaction.attachments().Find(clause.pointer.begin);
  if (attachment == nullptr) return;
  if (--attachment->count > 0 && !clause.finalize) return;
  transaction.Note(EventKind::kDetach, clause.pointer.begin, {},
                   attachment->pointer.size);
  Unattach(transaction, attachment->pointer);
}

bool IsCurrent(const Attachment& attachment) {
  return attachment.target &&
         attachment.fingerprint == PointerFingerprint(attachment.pointer);
}

void WritePointer(Transaction& transaction, const Attachment& attachment,
                  DeviceAddress device, Visibility visibility) {
  transaction.OrderPatch(device);
  transaction.Add({Transfer::Kind::kPatch, visibility, attachment.pointer,
                   device, attachment.device_value});
}

// An attachment lasts while either end is present. Without its pointer it waits
// for a late parent; without its target it still keeps the device address from
// reaching the host.
void ForgetAttachments(Transaction& transaction, HostRange range) {
  Attachments& attachments = transaction.attachments();
  if (attachments.empty()) return;
  const PresentTable& table = transaction.table();

  for (const Attachment& attachment : attachments.WithTargetIn(range)) {
    if (table.Find(attachment.target) != nullptr) continue;
    if (table.Find(attachment.pointer) == nullptr) {
      attachments.Erase(attachment.pointer.begin);
    } else {
      transaction.Note(EventKind::kTargetLeft, attachment.pointer.begin, {},
                       attachment.pointer.size);
      attachments.ClearTarget(attachment.pointer.begin);
    }
  }
  for (const Attachment& attachment : attachments.WithPointerIn(range)) {
    if (!attachment.target && table.Find(attachment.pointer) == nullptr) {
      attachments.Erase(attachment.pointer.begin);
    }
  }
}

void FollowMove(Transaction& transaction, const Mapping& member,
                DeviceAddress old_device) {
  for (Attachment attachment :
       transaction.attachments().WithTargetIn(member.host)) {
    attachment.device_value =
        member.device + (attachment.device_value - old_device);
    transaction.attachments().Set(attachment);
    Patch(transaction, {attachment.pointer.begin, sizeof(void*)},
          attachment.device_value);
  }
}

void CopyAroundPointers(Transaction& transaction, const Mapping& mapping,
                        absl::Span<const HostRange> ranges,
                        Transfer::Kind kind) {
  if (ranges.empty()) return;
  Ranges pointers;
  for (const Attachment& attachment : transaction.attachments().WithPointerIn(
           ranges.front().Hull(ranges.back()))) {
    pointers.push_back(attachment.pointer);
  }
  for (const RangeSeries& series : FindSeries(Subtract(ranges, pointers))) {
    transaction.Add(TransferOf(mapping, series, kind));
  }
}

}  // namespace libacc
