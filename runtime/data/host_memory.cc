#include "runtime/data/host_memory.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>

#include "absl/strings/str_cat.h"
#include "runtime/base/link_map.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

// Whatever the bytes hold is of no consequence, as sanitizers can't know.
__attribute__((no_sanitize("address", "thread"))) void ReadUnchecked(
    HostAddress from, absl::Span<std::byte> to) {
  const auto* bytes = static_cast<const volatile std::byte*>(from.pointer());
  std::byte* const place = to.data();
  for (size_t i = 0, size = to.size(); i < size; ++i) place[i] = bytes[i];
}

absl::Status Refuse(const DataClause& clause, const char* why) {
  return absl::InvalidArgumentError(absl::StrCat(
      Name(clause.action), " of ", clause.name != nullptr ? clause.name : "",
      clause.name != nullptr ? " " : "", ToString(clause.range), ": ", why));
}

}  // namespace

bool IsReadOnly(HostAddress address) {
  bool is_constant = false;
  ForEachSegmentAround(
      {address, 1}, [&](const dl_phdr_info&, const Elf64_Phdr& segment) {
        is_constant |= segment.p_type == PT_GNU_RELRO ||
                       (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W));
      });
  return is_constant;
}

bool IsReadable(HostRange range) {
  const HostAddress page = range.begin - range.begin.value() % kPageBytes;
  if (range.end() - page > 2 * kPageBytes &&
      syscall(SYS_msync, page.pointer(), range.end() - page, MS_ASYNC) != 0 &&
      errno == ENOMEM) {
    return false;
  }
  std::array<char, 2> bytes = {};
  const iovec to = {bytes.data(), bytes.size()};
  const std::array<iovec, 2> ends = {
      {{range.begin.pointer(), 1}, {(range.end() - 1).pointer(), 1}}};
  const ssize_t count =
      process_vm_readv(getpid(), &to, 1, ends.data(), ends.size(), 0);
  return count < 0 ? errno != EFAULT : count == std::ssize(bytes);
}

HostAddress EndOfReadable(HostRange range) {
  if (range.empty() || IsReadable(range)) return range.end();
  size_t readable = 0;
  for (size_t step = std::bit_floor(range.size); step > 0; step /= 2) {
    if (readable + step < range.size &&
        IsReadable({range.begin, readable + step}))
      readable += step;
  }
  return range.begin + readable;
}

void ReadPastObject(HostAddress from, HostAddress object_end,
                    absl::Span<std::byte> to) {
  const HostAddress page_end(RoundUp(object_end.value(), kPageBytes));
  const size_t safe =
      page_end > from ? std::min(to.size(), page_end - from) : 0;
  ReadUnchecked(from, to.first(safe));
  if (safe == to.size()) return;
  const iovec rest = {to.data() + safe, to.size() - safe};
  const iovec doubtful = {(from + safe).pointer(), rest.iov_len};
  process_vm_readv(getpid(), &rest, 1, &doubtful, 1, 0);
}

absl::Status RefuseDeviceMemory(const DeviceServices& services,
                                const DataClause& clause) {
  if (services.pool.SlabOf(DeviceAddress(clause.range.begin.value())).empty())
    return absl::OkStatus();
  return Refuse(
      clause,
      "this is device memory\n  Name the host data, or use `deviceptr`.");
}

absl::Status CheckHostData(const DeviceServices& services,
                           const DataClause& clause) {
  if (!Creates(clause.action)) return absl::OkStatus();
  RETURN_IF_ERROR(RefuseDeviceMemory(services, clause));
  if (Moves(clause.action, Direction::kToDevice) && !IsReadable(clause.range)) {
    return Refuse(
        clause,
        "the host can't read all of it\n  Check the length. It may also be "
        "device memory, or have been freed.");
  }
  return absl::OkStatus();
}

}  // namespace libacc
