#include "runtime/data/user_memory.h"

#include <iterator>
#include <memory>

#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "runtime/data/exit.h"
#include "runtime/data/messages.h"
#include "runtime/data/transaction.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

// Empty if acc_malloc has not handed out the address.
DeviceRange AllocationAround(Transaction& transaction, DeviceAddress address) {
  const auto& allocations = transaction.allocations();
  const auto above = allocations.upper_bound(address);
  if (above == allocations.begin()) return {};
  const auto& [begin, allocation] = *std::prev(above);
  const DeviceRange range = {begin, allocation.size};
  return range.Contains(address) ? range : DeviceRange();
}

absl::Status CheckInside(Transaction& transaction, DeviceRange range) {
  DeviceRange block = AllocationAround(transaction, range.begin);
  const Mapping* const mapping = transaction.table().Find(range.begin);
  if (block.empty() && mapping != nullptr && mapping->block != nullptr) {
    block = mapping->block->range;
  }
  if (!block.empty() && !block.Contains(range)) {
    return absl::OutOfRangeError(
        absl::StrCat("the device range ", ToString(range),
                     " overruns its block ", ToString(block)));
  }
  if (block.empty() &&
      !transaction.services().pool.SlabOf(range.begin).empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the device range ", ToString(range),
        " is not in use: it was freed, or lies outside its block"));
  }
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
  transaction.allocations()[*address] = {bytes, CallScope::Current()};
  transaction.Note(EventKind::kAllocate, {}, *address, bytes);
  RETURN_IF_ERROR(transaction.Commit());
  // A deferred upload for the block's last user must not land after the
  // program's own writes.
  RETURN_IF_ERROR(environment.services().queues.Flush());
  return address;
}

absl::Status Free(DataEnvironment& environment, DeviceAddress address) {
  Transaction transaction(environment);
  const DeviceRange block = AllocationAround(transaction, address);
  const PresentTable::Mappings users = transaction.table().Overlapping(
      block.begin == address ? block : DeviceRange{address, 1});
  if (!users.empty()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the memory at ", ToString(address), " is still the device copy of ",
        Describe(*users[0]), "\n  created by ", Describe(users[0]->created_at),
        "\n  Use ",
        users[0]->block != nullptr ? "acc_delete instead."
                                   : "acc_unmap_data first."));
  }
  if (block.begin != address) {
    return absl::InvalidArgumentError(absl::StrCat(
        ToString(address), " is not a block from acc_malloc on ",
        Describe(transaction.services().id), ", or was freed before"));
  }
  transaction.allocations().erase(address);
  transaction.Release(new Block(block, 1));
  return transaction.Commit();
}

absl::Status MapData(DataEnvironment& environment, HostRange host,
                     DeviceAddress device) {
  const DeviceRange range = {device, host.size};
  if (!host.begin || !device || range.wraps()) {
    return absl::InvalidArgumentError(
        absl::StrCat("can't map ", ToString(host), " to ", ToString(device)));
  }
  Transaction transaction(environment);
  transaction.AwaitTransits(
      [&](HostRange busy) { return busy.Overlaps(host); });
  PresentTable& table = transaction.table();
  PresentTable::Mappings taken = table.Overlapping(host);
  if (taken.empty()) taken = table.Overlapping(range);
  if (!taken.empty()) {
    return absl::FailedPreconditionError(
        absl::StrCat("can't map ", ToString(host), " to ", ToString(range),
                     ": one of them is already mapped\n  as ",
                     Describe(*taken[0]), "\n  at ", ToString(taken[0]->device),
                     ", created by ", Describe(taken[0]->created_at)));
  }
  RETURN_IF_ERROR(CheckInside(transaction, range));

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
