#include "runtime/data/user_memory.h"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <memory>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "runtime/base/status_details.h"
#include "runtime/data/exit.h"
#include "runtime/data/messages.h"
#include "runtime/data/transaction.h"
#include "runtime/trace/output.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

// The block of the pool that is in use at the address; empty if none is.
DeviceRange BlockAround(Transaction& transaction, DeviceAddress address) {
  const DeviceRange block = transaction.user_blocks().Around(address);
  const Mapping* const mapping = transaction.table().Find(address);
  return block.empty() && mapping != nullptr && mapping->block
             ? mapping->block.range()
             : block;
}

// A line for a message; empty if the address was not freed lately.
std::string WhereFreed(Transaction& transaction, DeviceAddress address) {
  const auto freed = transaction.user_blocks().FreedAround(address);
  return freed ? "\n  freed by " + Describe(freed->site) : "";
}

absl::Status CheckInside(Transaction& transaction, DeviceRange range) {
  const DeviceRange block = BlockAround(transaction, range.begin);
  if (!block.empty() && !block.Contains(range)) {
    return absl::OutOfRangeError(
        absl::StrCat("the device range ", ToString(range),
                     " overruns its block ", ToString(block)));
  }
  if (block.empty() &&
      !transaction.services().pool.SlabOf(range.begin).empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the device range ", ToString(range),
                     " is not in use: it was freed, or lies outside its block",
                     WhereFreed(transaction, range.begin)));
  }
  return absl::OkStatus();
}

void AddAllocation(Transaction& transaction, DeviceRange block) {
  transaction.user_blocks().Add({block, CallScope::Current()});
  transaction.Note(EventKind::kAllocate, {}, block.begin, block.size);
}

// libgomp lets two mistakes pass, and GCC's own test suite makes them. Where
// that harms no other data they get a warning, and not the error.

// Returns whether the range lay in a freed block, which is now in use again.
absl::StatusOr<bool> TakeBackIfFreed(Transaction& transaction,
                                     DeviceRange range) {
  const auto freed = transaction.user_blocks().FreedAround(range.begin);
  if (!freed || !freed->range.Contains(range)) return false;
  ASSIGN_OR_RETURN(const bool is_taken,
                   transaction.services().pool.TakeBack(freed->range));
  if (!is_taken) return false;
  AddAllocation(transaction, freed->range);
  RETURN_IF_ERROR(transaction.services().queues.Flush());  // As in Malloc.
  return true;
}

bool IsDeclared(Transaction& transaction, DeviceRange range) {
  const Mapping* const mapping = transaction.table().Find(range.begin);
  return mapping != nullptr && mapping->kind == MappingKind::kDeclared &&
         mapping->device_range().Contains(range);
}

void Warn(const absl::Status& mistake) {
  constexpr int kMaxWarnings = 10;
  static constinit std::atomic<int> warnings = 0;
  if (warnings >= kMaxWarnings) return;
  ++warnings;
  Report(absl::StrCat("warning: ", Describe(CallScope::Current()), ": ",
                      mistake.message(),
                      "\n  It is mapped all the same, as under libgomp. "
                      "LIBACC_STRICT=1 makes this an error."));
}

absl::Status AlreadyMapped(HostRange host, DeviceRange range,
                           const Mapping& mapping) {
  return absl::FailedPreconditionError(absl::StrCat(
      "can't map ", ToString(host), " to ", ToString(range),
      ": one of them is already mapped\n  as ", Describe(mapping), "\n  at ",
      ToString(mapping.device), ", created by ", Describe(mapping.created_at)));
}

absl::Status CheckSides(const DeviceServices& services, HostRange host,
                        DeviceAddress device) {
  const auto refuse = [&](const char* why) {
    return absl::InvalidArgumentError(
        absl::StrCat("can't map ", ToString(host), " to ", ToString(device),
                     ": ", why, "\n  The host's address comes first."));
  };
  // A program may map device memory to itself, so that clauses can name it.
  if (host.begin.value() != device.value() &&
      !services.pool.SlabOf(DeviceAddress(host.begin.value())).empty()) {
    return refuse("the first is device memory");
  }
  if (services.pool.SlabOf(device).empty() &&
      !services.device.CanReach(device)) {
    return refuse("the second is no device memory, or has been freed");
  }
  return absl::OkStatus();
}

// Sees that `range` is there to be the device copy of `host`.
absl::Status Claim(Transaction& transaction, HostRange host,
                   DeviceRange range) {
  const PresentTable::Mappings users = transaction.table().Overlapping(range);
  absl::Status status = users.empty() ? CheckInside(transaction, range)
                                      : AlreadyMapped(host, range, *users[0]);
  if (status.ok() || transaction.services().settings.strict) return status;
  if (!IsDeclared(transaction, range)) {
    ASSIGN_OR_RETURN(const bool is_taken, TakeBackIfFreed(transaction, range));
    if (!is_taken) return status;
  }
  Warn(status);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<DeviceAddress> Malloc(DataEnvironment& environment,
                                     size_t bytes) {
  absl::StatusOr<DeviceAddress> address =
      environment.services().pool.Allocate(bytes);
  if (absl::IsResourceExhausted(address.status())) return DeviceAddress();
  RETURN_IF_ERROR(address.status());

  Transaction transaction(environment);
  AddAllocation(transaction, {*address, bytes});
  RETURN_IF_ERROR(transaction.Commit());
  // A deferred upload for the block's last user must not land after the
  // program's own writes.
  RETURN_IF_ERROR(environment.services().queues.Flush());
  return address;
}

absl::Status Free(DataEnvironment& environment, DeviceAddress address) {
  Transaction transaction(environment);
  const DeviceRange block = transaction.user_blocks().Around(address);
  const PresentTable::Mappings users = transaction.table().Overlapping(
      block.begin == address ? block : DeviceRange{address, 1});
  if (!users.empty()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the memory at ", ToString(address), " is still the device copy of ",
        Describe(*users[0]), "\n  created by ", Describe(users[0]->created_at),
        "\n  Use ",
        users[0]->block ? "acc_delete instead." : "acc_unmap_data first."));
  }
  if (block.begin != address) {
    return absl::InvalidArgumentError(absl::StrCat(
        ToString(address), " is not a block from acc_malloc on ",
        Describe(transaction.services().id), ", or was freed before",
        WhereFreed(transaction, address)));
  }
  transaction.user_blocks().Remove({block, CallScope::Current()});
  transaction.Release(SharedBlock(block));
  return transaction.Commit();
}

absl::Status MapData(DataEnvironment& environment, HostRange host,
                     DeviceAddress device) {
  const DeviceRange range = {device, host.size};
  if (!host.begin || !device || range.wraps()) {
    return absl::InvalidArgumentError(
        absl::StrCat("can't map ", ToString(host), " to ", ToString(device)));
  }
  RETURN_IF_ERROR(CheckSides(environment.services(), host, device));
  Transaction transaction(environment);
  transaction.AwaitTransits(
      [&](HostRange busy) { return busy.Overlaps(host); });
  PresentTable& table = transaction.table();
  if (const auto taken = table.Overlapping(host); !taken.empty()) {
    return AlreadyMapped(host, range, *taken[0]);
  }
  RETURN_IF_ERROR(Claim(transaction, host, range));

  // The bytes are the program's, so no pointer in them is attached.
  for (const Attachment& waiting :
       transaction.attachments().WithPointerIn(host)) {
    transaction.attachments().Erase(waiting.pointer.begin);
  }
  auto mapping = std::make_unique<Mapping>();
  mapping->host = host;
  mapping->device = device;
  mapping->exposure = Exposure::kExposed;
  mapping->kind = MappingKind::kUser;
  mapping->is_alias = IsDeclared(transaction, range);
  mapping->dynamic = 1;
  mapping->created_at = CallScope::Current();
  table.Insert(std::move(mapping));
  transaction.Note(EventKind::kMap, host.begin, device, host.size);
  return transaction.Commit();
}

absl::Status UnmapData(DataEnvironment& environment, HostAddress host) {
  Transaction transaction(environment);
  Mapping* const mapping = transaction.table().Find(host);
  if (mapping == nullptr) {
    return NotPresentError(transaction, {"unmap", {host, 1}});
  }
  if (mapping->kind != MappingKind::kUser || mapping->host.begin != host) {
    return absl::InvalidArgumentError(absl::StrCat(
        ToString(host), " is not an address that was given to acc_map_data",
        "\n  it lies in ", Describe(*mapping), "\n  created by ",
        Describe(mapping->created_at)));
  }
  if (mapping->structured > 0) {
    return WithErrorCode(
        acc_error_present,
        absl::FailedPreconditionError(
            absl::StrCat("a data region still holds ", Describe(*mapping),
                         "\n  Call acc_unmap_data after the region's end.")));
  }
  Unmap(transaction, *mapping);
  return transaction.Commit();
}

absl::Status CheckDeviceRange(DataEnvironment& environment, DeviceRange range) {
  if (!range.begin || range.wraps()) {
    return absl::InvalidArgumentError(
        absl::StrCat(ToString(range), " is not a valid device range"));
  }
  Transaction transaction(environment);
  return CheckInside(transaction, range);
}

}  // namespace libacc
