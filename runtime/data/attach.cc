#include "runtime/data/attach.h"

#include <algorithm>
#include <string_view>

#include "absl/hash/hash.h"
#include "runtime/clause/section.h"
#include "runtime/data/exposure.h"

namespace libacc {
namespace {

bool IsDescriptor(HostRange pointer) { return pointer.size > sizeof(void*); }

// Gives the device copy of a pointer the value, if there is such a copy.
void Patch(Transaction& transaction, HostRange pointer, DeviceAddress value) {
  if (const Mapping* parent = transaction.table().FindAgain(pointer)) {
    WritePointer(transaction, pointer, value, parent->ToDevice(pointer.begin),
                 WhoSees(*parent));
  }
}

// Whether the bytes will be present when the directive is over.
bool Stays(PresentTable& table, HostRange range) {
  const auto stays = [](const Mapping* mapping) {
    return mapping != nullptr && !mapping->is_unreferenced();
  };
  return stays(table.FindAgain(range)) || stays(table.FindMember(range));
}

void GiveHostValue(Transaction& transaction, HostRange pointer) {
  Patch(transaction, pointer,
        DeviceAddress(LoadPointer(pointer.begin).value()));
}

void Unattach(Transaction& transaction, const PointerClause& clause,
              HostRange pointer) {
  transaction.Note(EventKind::kDetach, pointer.begin, {}, pointer.size,
                   clause.name);
  transaction.attachments().Erase(pointer.begin);
  // An absent pointer's host memory may be gone too.
  if (Stays(transaction.table(), pointer)) GiveHostValue(transaction, pointer);
}

// Whether a remembered attach keeps the device's pointer as it is at count 0.
bool StaysAdopted(PresentTable& table, const Attachment& attachment) {
  return attachment.remembered > 0 && attachment.target &&
         Stays(table, {attachment.target, 1}) &&
         (!Stays(table, attachment.pointer) || IsCurrent(attachment));
}

// Makes the attachment, or counts it once more. `parent` may be null.
void AttachTo(Transaction& transaction, const PointerClause& clause,
              const Mapping* parent, Mapping& pointee) {
  const HostRange pointer = clause.pointer;
  const HostAddress value = LoadPointer(pointer.begin);
  Attachment attachment = {.pointer = pointer,
                           .target = value + clause.bias,
                           .device_value = pointee.ToDevice(value),
                           .fingerprint = PointerFingerprint(pointer),
                           .host_value = value};
  const bool is_counted = parent != nullptr;
  Attachment* const old = transaction.attachments().Find(pointer.begin);
  // Another section's device copy may have the same bias by chance.
  if (old != nullptr && pointee.host.Contains(old->target) &&
      old->device_value == attachment.device_value) {
    if (old->fingerprint == attachment.fingerprint &&
        (old->count > 0 || !is_counted)) {
      is_counted ? ++old->count : ++old->remembered;
      return;
    }
    attachment.count = old->count;
    attachment.remembered = old->remembered;
    attachment.is_declared = old->is_declared;
  }
  is_counted ? ++attachment.count : ++attachment.remembered;
  transaction.attachments().Set(attachment);
  if (parent == nullptr) return;
  if (WhoSees(*parent) == SeenBy::kProgram) {
    ExposeReachable(transaction, pointee);
  }
  transaction.Note(EventKind::kAttach, pointer.begin, attachment.device_value,
                   pointer.size, clause.name);
  Patch(transaction, pointer, attachment.device_value);
}

// An adopted pointer is plain data by the specification, and is copied like it.
// Only while it is unchanged on both sides does each keep its own address.
// `named` are the bytes of it that are to be copied; those that need no plain
// copy are added to `skipped`.
void CopyAdopted(Transaction& transaction, const Mapping& mapping,
                 const Attachment& adopted, const Ranges& named,
                 Transfer::Kind kind, Ranges& skipped) {
  const HostRange pointer = adopted.pointer;
  if (kind == Transfer::Kind::kUpload) {
    if (adopted.remembered == 0 || !IsCurrent(adopted)) {
      return transaction.attachments().Erase(pointer.begin);
    }
    Patch(transaction, pointer, adopted.device_value);
    skipped.push_back(pointer);
    return;
  }
  const HostRange word = {pointer.begin, sizeof(void*)};
  for (const HostRange part : Intersect(named, word)) {
    Transfer& transfer =
        transaction.Add(Transfer::Kind::kAdoptedPointer, WhoSees(mapping), part,
                        mapping.ToDevice(part.begin));
    transfer.value = adopted.device_value;
    transfer.adopted = std::make_unique<Transfer::Adopted>(
        Transfer::Adopted{word.begin, adopted.host_value});
    skipped.push_back(part);
  }
}

void CopySeries(Transaction& transaction, const Mapping& mapping,
                const RangeSeries& series, Transfer::Kind kind) {
  const auto& [first, count, stride] = series;
  Transfer& transfer = transaction.Add(
      kind, WhoSees(mapping), {first.begin, (count - 1) * stride + first.size},
      mapping.ToDevice(first.begin));
  if (count > 1) {
    const auto step = static_cast<ptrdiff_t>(stride);
    transfer.section = std::make_unique<Transfer::Section>(
        Transfer::Section{{first.size, {{count, step, step}}}});
  }
}

}  // namespace

uint64_t PointerFingerprint(HostRange pointer) {
  if (!IsDescriptor(pointer)) return LoadPointer(pointer.begin).value();
  return absl::Hash<std::string_view>()(
      {static_cast<const char*>(pointer.begin.pointer()), pointer.size});
}

bool Attach(Transaction& transaction, const PointerClause& clause) {
  const HostRange pointer = clause.pointer;
  const Mapping* const parent = transaction.table().FindAgain(pointer);
  if (parent == nullptr &&
      clause.if_absent == PointerClause::IfAbsent::kIgnore) {
    return false;
  }
  if (clause.implicit) {
    const bool is_new = parent != nullptr && parent->is_unreferenced();
    Attachment* const old = transaction.attachments().Find(pointer.begin);
    // Another thread's construct may have attached it, and end first.
    if (old != nullptr && old->target && (old->count > 0 || is_new)) {
      ++old->count;
      return true;
    }
    if (!is_new && (!IsDescriptor(pointer) || clause.device_aims)) return false;
  }

  const HostAddress value = LoadPointer(pointer.begin);
  if (!value || clause.describes_nothing) {
    if (clause.implicit) return false;
    // Kernels still ask whether it is null, and for a descriptor's bounds.
    transaction.attachments().Erase(pointer.begin);
    GiveHostValue(transaction, pointer);
    return false;
  }
  Mapping* const pointee = transaction.table().Find(value + clause.bias);
  if (pointee == nullptr) return false;
  AttachTo(transaction, clause, parent, *pointee);
  return true;
}

void AttachDeclared(Transaction& transaction, PointerClause clause) {
  if (transaction.table().Find(clause.pointer) == nullptr) return;
  transaction.attachments().Erase(clause.pointer.begin);
  clause.implicit = false;
  if (Attach(transaction, clause)) {
    transaction.attachments().Find(clause.pointer.begin)->is_declared = true;
  } else if (LoadPointer(clause.pointer.begin) && !clause.describes_nothing) {
    GiveHostValue(transaction, clause.pointer);
  }
}

void Detach(Transaction& transaction, const PointerClause& clause) {
  Attachment* const attachment =
      transaction.attachments().Find(clause.pointer.begin);
  if (attachment == nullptr) return;
  PresentTable& table = transaction.table();
  // 2.6.6: `finalize` is for detach clauses. Data that stays keeps its others.
  const bool is_final =
      clause.finalize && !(clause.section && Stays(table, {clause.section, 1}));
  if (is_final) attachment->remembered = 0;

  if (attachment->count == 0) {
    if (clause.if_absent == PointerClause::IfAbsent::kIgnore) return;
    if (attachment->remembered > 0) --attachment->remembered;
    // At count 0 a detach writes nothing: a kernel may have set the pointer.
    if (attachment->remembered > 0 ||
        table.Find(attachment->pointer) != nullptr) {
      return;
    }
  } else {
    const uint64_t left = is_final ? 0 : attachment->count - 1;
    attachment->count = std::max<uint64_t>(left, attachment->is_declared);
    if (attachment->count > 0 || StaysAdopted(table, *attachment)) return;
  }
  Unattach(transaction, clause, attachment->pointer);
}

bool IsCurrent(const Attachment& attachment) {
  return attachment.target &&
         attachment.fingerprint == PointerFingerprint(attachment.pointer);
}

void WritePointer(Transaction& transaction, HostRange pointer,
                  DeviceAddress value, DeviceAddress device, SeenBy seen_by) {
  transaction.OrderPatch(device);
  transaction.Add(Transfer::Kind::kPatch, seen_by, pointer, device).value =
      value;
}

// Without its target, an attachment still keeps the device address from
// reaching the host. Without its pointer, only what was remembered lasts.
void ForgetAttachments(Transaction& transaction, HostRange range) {
  Attachments& attachments = transaction.attachments();
  if (attachments.empty()) return;
  const PresentTable& table = transaction.table();

  for (const Attachment& attachment : attachments.WithTargetIn(range)) {
    if (table.Find(attachment.target) != nullptr) continue;
    if (table.Find(attachment.pointer) == nullptr) {
      attachments.Erase(attachment.pointer.begin);
      continue;
    }
    if (!attachment.is_declared &&
        (attachment.count > 0 || attachment.remembered > 0)) {
      transaction.Note(EventKind::kTargetLeft, attachment.pointer.begin, {},
                       attachment.pointer.size);
    }
    attachments.ClearTarget(attachment.pointer.begin);
  }
  for (const Attachment& attachment : attachments.WithPointerIn(range)) {
    if (table.Find(attachment.pointer) != nullptr) continue;
    if (attachment.target && attachment.remembered > 0) {
      attachments.Find(attachment.pointer.begin)->count = 0;
    } else {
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

void CopyElements(Transaction& transaction, const Mapping& mapping,
                  HostRange hull, const Shape& elements, size_t first_element,
                  Transfer::Kind kind, const char* name) {
  if (transaction.attachments().AnyPointerIn(hull)) {
    return CopyAroundPointers(transaction, mapping,
                              RunsOf(hull.begin + first_element, elements),
                              kind);
  }
  Transfer& transfer = transaction.Add(kind, WhoSees(mapping), hull,
                                       mapping.ToDevice(hull.begin));
  transfer.section = std::make_unique<Transfer::Section>(
      Transfer::Section{elements, first_element});
  if (name != nullptr) transfer.name = name;
}

void CopyAroundPointers(Transaction& transaction, const Mapping& mapping,
                        absl::Span<const HostRange> ranges,
                        Transfer::Kind kind) {
  if (ranges.empty()) return;
  Ranges pointers;
  for (const Attachment& attachment : transaction.attachments().WithPointerIn(
           ranges.front().Hull(ranges.back()))) {
    if (attachment.count > 0) {
      pointers.push_back(attachment.pointer);
    } else if (const Ranges named = Intersect(ranges, attachment.pointer);
               !named.empty()) {
      CopyAdopted(transaction, mapping, attachment, named, kind, pointers);
    }
  }
  for (const RangeSeries& series : FindSeries(Subtract(ranges, pointers))) {
    CopySeries(transaction, mapping, series, kind);
  }
}

}  // namespace libacc
