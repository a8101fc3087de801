#include "runtime/data/storage.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "runtime/base/status.h"
#include "runtime/data/attach.h"
#include "runtime/data/exposure.h"
#include "runtime/data/host_memory.h"

namespace libacc {
namespace {

constexpr size_t kPoolAlignment = 16;  // Of even the smallest block.

// Beside a copy of this size, asking the system about it costs nothing.
constexpr size_t kSmallestChecked = size_t{512} << 10;

// A launch's upload may be a firstprivate array, whose values are those of this
// moment.
Transfer::Kind UploadKind(Construct construct) {
  return construct == Construct::kCompute ? Transfer::Kind::kCapture
                                          : Transfer::Kind::kUpload;
}

absl::StatusOr<DeviceAddress> Allocate(Transaction& transaction, size_t bytes,
                                       bool on_one_queue) {
  const DeviceServices& services = transaction.services();
  absl::StatusOr<DeviceAddress> address = services.pool.AllocateOn(
      on_one_queue ? transaction.queue() : QueueId::kSync, bytes);
  if (address.ok()) services.copier.address_watch().Cover({*address, bytes});
  return address;
}

Mapping& AddMapping(Transaction& transaction, HostRange host,
                    DeviceAddress device, SharedBlock block, HostAddress parent,
                    const char* name) {
  auto mapping = std::make_unique<Mapping>();
  mapping->host = host;
  mapping->device = device;
  mapping->kind = parent ? MappingKind::kMember : MappingKind::kWhole;
  mapping->block = std::move(block);
  mapping->parent = parent;
  mapping->created_at = CallScope::Current();
  mapping->name = name;
  transaction.Note(EventKind::kMap, host.begin, device, host.size, name);
  return transaction.table().Insert(std::move(mapping));
}

bool IsSeparateArray(LockedEnvironment& locked, const DataClause& clause,
                     absl::Span<const DataClause> all) {
  const auto overlaps = [&](const DataClause& other) {
    return &other != &clause && other.range.Overlaps(clause.range);
  };
  return Creates(clause.action) && !clause.parent && !clause.zero &&
         clause.alignment <= kPoolAlignment &&
         clause.range.size < kSmallestChecked &&
         std::ranges::none_of(all, overlaps) &&
         !locked.table().OverlapsAny(clause.range) &&
         !locked.attachments().AnyPointerIn(clause.range);
}

Ranges HostRangesOf(const PresentTable::Mappings& mappings) {
  Ranges ranges;
  for (const Mapping* mapping : mappings) ranges.push_back(mapping->host);
  return Normalize(std::move(ranges));
}

}  // namespace

NewStorage::~NewStorage() {
  for (const Frame& frame : frames_) {
    if (frame.has_new_block && !frame.block.is_shared()) {
      transaction_.services().pool.Free(frame.block.range());
    }
  }
}

absl::Status NewStorage::Prepare(absl::Span<const DataClause> absent,
                                 absl::Span<const PartialStruct> structs) {
  for (const PartialStruct& partial : structs) PlanStruct(partial);
  for (const Storage& storage : PlanStorage(absent)) {
    RETURN_IF_ERROR(PlanFresh(storage));
  }
  absent_ = absent;
  uploads_ = BytesMoved(absent, Direction::kToDevice);
  zeros_ = BytesZeroed(absent);
  for (Frame& frame : frames_) RETURN_IF_ERROR(Place(frame));
  for (const DataClause& clause : absent) {
    if (clause.range.size >= kSmallestChecked) {
      RETURN_IF_ERROR(CheckHostData(transaction_.services(), clause));
    }
  }
  return absl::OkStatus();
}

// The members that are present on their own join the struct's frame.
void NewStorage::PlanStruct(const PartialStruct& partial) {
  const PresentTable& table = transaction_.table();
  Frame frame = {.host = partial.named.Hull({partial.base, partial.reach}),
                 .request = {"members", partial.named},
                 .parent = partial.base,
                 .partial = &partial};
  for (Mapping* member : table.MembersOverlapping(frame.host)) {
    const bool belongs = member->parent == partial.base ||
                         (member->host.begin >= partial.base &&
                          member->host.begin < partial.named.end());
    if (belongs && table.FindWhole(member->host) == nullptr) {
      frame.adopted.push_back(member);
      frame.host = frame.host.Hull(member->host);
    }
  }
  frames_.push_back(std::move(frame));
}

absl::Status NewStorage::PlanFresh(Storage storage) {
  const PresentTable& table = transaction_.table();
  Request request = RequestOf(*storage.clause);
  request.range = storage.range;
  PresentTable::Mappings members = table.Overlapping(storage.range);
  for (const Mapping* mapping : members) {
    if (!mapping->is_member() || !storage.range.Contains(mapping->host)) {
      return NotPresentError(transaction_, request);
    }
  }

  // Members don't nest, so one that has members of its own counts as a whole.
  const HostAddress parent = storage.parent;
  if (!members.empty()) storage.parent = {};
  auto* frame = parent ? std::ranges::find(frames_, parent, &Frame::parent)
                       : frames_.end();
  if (frame == frames_.end()) {
    frame = &frames_.emplace_back(Frame{storage.range, request, parent});
  }
  frame->host = frame->host.Hull(storage.range);
  frame->alignment =
      std::max<size_t>(frame->alignment, storage.clause->alignment);
  frame->fresh.push_back(storage);
  if (frame->partial == nullptr) {
    frame->adopted.insert(frame->adopted.end(), members.begin(), members.end());
  }
  return transaction_.services().settings.strict && !parent &&
                 !storage.clause->implicit
             ? CheckPortable(*frame)
             : absl::OkStatus();
}

absl::Status NewStorage::CheckPortable(const Frame& frame) {
  if (frame.adopted.empty() &&
      std::ranges::none_of(transaction_.attachments().WithPointerIn(frame.host),
                           IsCurrent)) {
    return absl::OkStatus();
  }
  return NotPortableError(frame.request, "a struct arrives after its members",
                          "Map the struct first, and its members after it.");
}

absl::Status NewStorage::Place(Frame& frame) {
  // A member that was left behind by its parent still has room for it.
  for (const Mapping* member : frame.adopted) {
    const DeviceAddress device = member->ToDevice(frame.host.begin);
    if (member->block.range().Contains({device, frame.host.size})) {
      frame.block = member->block.Share();
      frame.device = device;
      return absl::OkStatus();
    }
  }

  // A frame may start at a member that is less aligned than the next.
  const size_t alignment = std::max(frame.alignment, kPoolAlignment);
  const bool keeps_offset =
      frame.parent || frame.fresh[0].clause->range != frame.host;
  const size_t lead = keeps_offset ? frame.host.begin.value() % alignment : 0;
  const size_t extra = lead + (alignment - kPoolAlignment);
  const size_t bytes = std::min(frame.host.size, SIZE_MAX - extra) + extra;

  const bool on_one_queue =
      construct_ == Construct::kCompute && frame.adopted.empty();
  const absl::StatusOr<DeviceAddress> address =
      Allocate(transaction_, bytes, on_one_queue);
  if (!address.ok()) {
    return OutOfMemoryError(transaction_, address.status(), frame.request,
                            bytes);
  }
  frame.block = SharedBlock({*address, bytes}, on_one_queue);
  frame.has_new_block = true;
  frame.device = DeviceAddress(RoundUp(address->value(), alignment)) + lead;
  return absl::OkStatus();
}

void NewStorage::Create() {
  for (const Frame& frame : frames_) {
    if (frame.has_new_block) {
      transaction_.Note(EventKind::kAllocate, frame.host.begin,
                        frame.block.range().begin, frame.block.range().size,
                        frame.request.name);
    }

    for (Mapping* member : frame.adopted) MoveIn(*member, frame);
    for (const Storage& storage : frame.fresh) {
      CopyIn(
          AddMapping(transaction_, storage.range,
                     frame.ToDevice(storage.range.begin), frame.block.Share(),
                     storage.parent, storage.clause->name),
          frame);
    }
  }
}

void NewStorage::MoveIn(Mapping& member, const Frame& frame) {
  if (member.block == frame.block) return;
  const DeviceAddress from = member.device;
  const DeviceAddress to = frame.ToDevice(member.host.begin);
  transaction_.Add(Transfer::Kind::kMove, SeenBy::kProgram, member.host, to)
      .value = from;
  transaction_.table().Move(member, to);
  transaction_.Release(std::exchange(member.block, frame.block.Share()));
  FollowMove(transaction_, member, from);
}

// Members that were present keep the values that they have on the device.
void NewStorage::CopyIn(Mapping& mapping, const Frame& frame) {
  Ranges members;
  for (const Mapping* member : frame.adopted) {
    members.push_back(member->host);
  }
  // Even what is sent next, which would otherwise seem unchanged if it is zero.
  if (transaction_.services().settings.check != CheckMode::kOff) [[unlikely]] {
    for (const HostRange range : Subtract({mapping.host}, members)) {
      transaction_.Add(Transfer::Kind::kPoison, SeenBy::kLibacc, range,
                       mapping.ToDevice(range.begin));
    }
  }
  for (const HostRange range :
       Subtract(Intersect(uploads_, mapping.host), members)) {
    transaction_.Add(UploadKind(construct_), SeenBy::kLibacc, range,
                     mapping.ToDevice(range.begin));
  }
  if (!zeros_.empty()) [[unlikely]] {
    for (const HostRange range :
         Subtract(Intersect(zeros_, mapping.host), members)) {
      transaction_.Add(Transfer::Kind::kZero, SeenBy::kLibacc, range,
                       mapping.ToDevice(range.begin));
    }
  }
  if (!transaction_.attachments().empty()) {
    for (const HostRange range : Subtract({mapping.host}, members)) {
      AdoptPointers(mapping, range);
    }
  }
  for (const auto& [variable, cell] : transaction_.links()) {
    if (!variable.Overlaps(mapping.host)) continue;
    WritePointer(transaction_, {variable.begin, sizeof(void*)},
                 mapping.ToDevice(variable.begin), cell, SeenBy::kLibacc);
  }
  if (std::ranges::any_of(frame.adopted, [&](const Mapping* member) {
        return mapping.host.Contains(member->host) &&
               WhoSees(*member) == SeenBy::kProgram;
      })) {
    ExposeReachable(transaction_, mapping);
  }
}

// What is only copied out is no late parent. It is often an uninitialised array
// on the stack, where a dead struct's pointer can linger unchanged.
void NewStorage::AdoptPointers(const Mapping& mapping, HostRange fresh) {
  Attachments& attachments = transaction_.attachments();
  for (const Attachment& attachment : attachments.WithPointerIn(fresh)) {
    const HostRange pointer = attachment.pointer;
    const bool is_zeroed = !Intersect(zeros_, pointer).empty();
    // Mostly the bytes are copied in, which is quicker to find out.
    const bool is_only_copied_out = Intersect(uploads_, pointer).empty() &&
                                    IsOnlyCopiedOut(absent_, pointer);
    if (!fresh.Contains(pointer) || is_zeroed || is_only_copied_out ||
        !IsCurrent(attachment)) {
      attachments.Erase(pointer.begin);
      continue;
    }
    transaction_.Note(EventKind::kAttach, pointer.begin,
                      attachment.device_value, pointer.size);
    WritePointer(transaction_, pointer, attachment.device_value,
                 mapping.ToDevice(pointer.begin), SeenBy::kLibacc);
  }
}

void NewStorage::CompleteStructs(Region& region) {
  for (const Frame& frame : frames_) {
    if (frame.partial == nullptr) continue;
    region.blocks.push_back(frame.block.Share());
    region.views.push_back({{frame.parent, 1}, frame.ToDevice(frame.parent)});
    // A kernel on another queue may still read its own values in this block.
    if (!frame.adopted.empty()) {
      transaction_.OrderPatch(frame.ToDevice(frame.parent));
    }

    PresentTable::Mappings residents;
    for (Mapping* mapping : transaction_.table().Overlapping(frame.host)) {
      if (mapping->block == frame.block) residents.push_back(mapping);
    }
    for (const HostRange gap :
         Subtract({frame.host}, HostRangesOf(residents))) {
      UnnamedBytes unnamed = {gap, frame.ToDevice(gap.begin),
                              frame.partial->named.end(),
                              frame.partial->may_be_written};
      for (const Attachment& attachment :
           transaction_.attachments().WithPointerIn(gap)) {
        if (gap.Contains(attachment.pointer) && IsCurrent(attachment)) {
          unnamed.pointers.emplace_back(attachment.pointer.begin,
                                        attachment.device_value);
        }
      }
      region.unnamed.push_back(std::move(unnamed));
    }
  }
}

absl::StatusOr<bool> CreateSeparateArrays(Transaction& transaction,
                                          Construct construct,
                                          absl::Span<const DataClause> clauses,
                                          absl::Span<Mapping*> held) {
  constexpr size_t kMostClauses = 16;  // Each is compared with all the others.
  if (clauses.size() > kMostClauses || !transaction.MayTakeShortWay() ||
      !transaction.links().empty()) {
    return false;
  }
  for (size_t i = 0; i < clauses.size(); ++i) {
    if (held[i] == nullptr &&
        !IsSeparateArray(transaction, clauses[i], clauses))
      return false;
  }

  const bool on_one_queue = construct == Construct::kCompute;
  std::array<uintptr_t, kMostClauses> places;
  for (size_t i = 0; i < clauses.size(); ++i) {
    if (held[i] != nullptr) continue;
    const size_t bytes = clauses[i].range.size;
    const absl::StatusOr<DeviceAddress> address =
        Allocate(transaction, bytes, on_one_queue);
    if (!address.ok()) [[unlikely]] {
      for (size_t earlier = 0; earlier < i; ++earlier) {
        if (held[earlier] != nullptr) continue;
        transaction.services().pool.Free(
            {DeviceAddress(places[earlier]), clauses[earlier].range.size});
      }
      return OutOfMemoryError(transaction, address.status(),
                              RequestOf(clauses[i]), bytes);
    }
    places[i] = address->value();
  }

  for (size_t i = 0; i < clauses.size(); ++i) {
    if (held[i] != nullptr) continue;
    const HostRange host = clauses[i].range;
    const DeviceAddress device(places[i]);
    held[i] = &AddMapping(transaction, host, device,
                          SharedBlock({device, host.size}, on_one_queue), {},
                          clauses[i].name);
    if (Moves(clauses[i].action, Direction::kToDevice)) {
      transaction.Add(UploadKind(construct), SeenBy::kLibacc, host, device);
    }
  }
  return true;
}

}  // namespace libacc
