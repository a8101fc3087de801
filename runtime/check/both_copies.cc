#include "runtime/check/both_copies.h"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string>

#include "absl/hash/hash.h"

namespace libacc {
namespace {

// Calls `visit(offset, bytes)` until it returns false. Pieces end at aligned
// addresses, so that none splits an element.
bool ForEachPiece(uintptr_t address, size_t size,
                  absl::FunctionRef<bool(size_t, size_t)> visit) {
  constexpr size_t kPiece = size_t{4} << 20;
  constexpr size_t kAlignment = 8;
  for (size_t offset = 0; offset < size;) {
    const size_t bytes =
        std::min(size - offset, kPiece - (address + offset) % kAlignment);
    if (!visit(offset, bytes)) return false;
    offset += bytes;
  }
  return true;
}

// The kernel makes the copy, because it fails where memcpy would crash.
bool Read(HostRange range, std::string& to) {
  to.resize(range.size);
  const iovec local = {to.data(), range.size};
  const iovec remote = {range.begin.pointer(), range.size};
  const ssize_t read = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
  if (read >= 0 || (errno != ENOSYS && errno != EPERM)) {
    return read == static_cast<ssize_t>(range.size);
  }
  // Some containers forbid the call.
  std::memcpy(to.data(), range.begin.pointer(), range.size);
  return true;
}

bool Read(Copier& copier, DeviceRange range, std::string& to) {
  to.resize(range.size);
  return copier
      .Download({HostAddress(to.data()), range.size}, range.begin,
                {QueueId::kSync, SeenBy::kProgram, /*is_for_libacc=*/true})
      .ok();
}

}  // namespace

bool ReadHost(HostRange range,
              absl::FunctionRef<void(HostAddress, std::string_view)> visit) {
  std::string bytes;
  return ForEachPiece(range.begin.value(), range.size,
                      [&](size_t offset, size_t size) {
                        if (!Read({range.begin + offset, size}, bytes)) {
                          return false;
                        }
                        visit(range.begin + offset, bytes);
                        return true;
                      });
}

bool ReadBoth(
    Copier& copier, HostRange range, DeviceAddress device,
    absl::FunctionRef<void(HostAddress, std::string_view, std::string_view)>
        visit) {
  std::string on_host;
  std::string on_device;
  const auto visit_piece = [&](size_t offset, size_t size) {
    // The device first: a queued download may yet write the host's bytes.
    if (!Read(copier, {device + offset, size}, on_device) ||
        !Read({range.begin + offset, size}, on_host)) {
      return false;
    }
    visit(range.begin + offset, on_host, on_device);
    return true;
  };
  return ForEachPiece(range.begin.value(), range.size, visit_piece);
}

std::optional<uintptr_t> ReadWord(Copier& copier, DeviceAddress address) {
  uintptr_t word = 0;
  std::string bytes;
  if (!Read(copier, {address, sizeof word}, bytes)) return std::nullopt;
  std::memcpy(&word, bytes.data(), sizeof word);
  return word;
}

std::optional<uint64_t> Fingerprint(HostRange range) {
  uint64_t hash = 0;
  const bool read = ReadHost(range, [&](HostAddress, std::string_view bytes) {
    hash = absl::HashOf(hash, bytes);
  });
  return read ? std::optional(hash) : std::nullopt;
}

std::optional<uint64_t> Fingerprint(Copier& copier, DeviceRange range) {
  uint64_t hash = 0;
  std::string bytes;
  const auto add_piece = [&](size_t offset, size_t size) {
    if (!Read(copier, {range.begin + offset, size}, bytes)) return false;
    hash = absl::HashOf(hash, bytes);
    return true;
  };
  const bool read = ForEachPiece(range.begin.value(), range.size, add_piece);
  return read ? std::optional(hash) : std::nullopt;
}

bool CopiesDiffer(Copier& copier, HostRange range, DeviceAddress device) {
  bool differ = false;
  ReadBoth(copier, range, device,
           [&](HostAddress, std::string_view on_host,
               std::string_view on_device) { differ |= on_host != on_device; });
  return differ;
}

}  // namespace libacc
