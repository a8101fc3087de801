#include "runtime/data/transfer.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "absl/container/fixed_array.h"
#include "absl/container/inlined_vector.h"
#include "runtime/base/poison.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

absl::Status Patch(const Transfer& transfer, Copier& copier,
                   Copier::Route route) {
  const uintptr_t value = transfer.value.value();
  if (transfer.host.size == sizeof value) {
    return copier.Write(
        transfer.device,
        {reinterpret_cast<const std::byte*>(&value), sizeof value}, route);
  }
  absl::FixedArray<std::byte, 256> bytes(transfer.host.size);
  std::memcpy(bytes.data(), &value, sizeof value);
  std::memcpy(bytes.data() + sizeof value,
              (transfer.host.begin + sizeof value).pointer(),
              bytes.size() - sizeof value);
  return copier.Write(transfer.device, bytes, route);
}

// Staging reads the bytes at once; without it they need a copy.
absl::Status Capture(const Transfer& transfer, const DeviceServices& services,
                     Copier::Route route) {
  const HostRange host = transfer.host;
  if (route.is_sync() ||
      (services.settings.fast_paths && services.settings.pinned_memory > 0)) {
    return services.copier.Upload(transfer.device, host, route);
  }
  RETURN_IF_ERROR(services.queues.SettleDownloads(host));
  return services.copier.Write(
      transfer.device,
      {static_cast<const std::byte*>(host.begin.pointer()), host.size}, route);
}

// Awaited, because what the host gets depends on what the device has.
absl::Status DownloadAdopted(const Transfer& transfer, Copier& copier,
                             Queues& queues, Copier::Route route) {
  const auto [host, size] = transfer.host;
  const size_t offset = host - transfer.adopted->pointer;
  uintptr_t word = 0;
  route.is_for_libacc = true;
  RETURN_IF_ERROR(copier.Download({HostAddress(&word), sizeof word},
                                  transfer.device - offset, route));
  if (!route.is_sync()) RETURN_IF_ERROR(queues.Wait(route.queue));
  if (word == transfer.value.value())
    word = transfer.adopted->host_value.value();
  // Other threads may be reading a pointer that stays as it is.
  const void* const part = (HostAddress(&word) + offset).pointer();
  if (std::memcmp(part, host.pointer(), size) != 0) {
    std::memcpy(host.pointer(), part, size);
  }
  return absl::OkStatus();
}

// Only the first zeros cross the bus. The device then doubles them.
absl::Status Zero(const Transfer& transfer, Copier& copier,
                  Copier::Route route) {
  constexpr size_t kSentBytes = size_t{64} << 10;
  const size_t size = transfer.host.size;
  const std::vector<std::byte> zeros(std::min(size, kSentBytes));
  RETURN_IF_ERROR(copier.Write(transfer.device, zeros, route));
  for (size_t done = zeros.size(); done < size; done *= 2) {
    RETURN_IF_ERROR(copier.CopyWithin(
        transfer.device + done, transfer.device,
        {.element_bytes = std::min(done, size - done)}, route));
  }
  return absl::OkStatus();
}

// Synchronous, because the program may go on to use the memory on any queue.
// Of a huge array only the ends are filled, which is where its boundaries lie.
absl::Status Poison(const Transfer& transfer, Copier& copier) {
  constexpr size_t kPiece = size_t{1} << 20;
  constexpr size_t kEachEnd = 32 * kPiece;
  const size_t size = transfer.host.size;
  const std::vector<uint32_t> words(std::min(size, kPiece) / sizeof kPoison + 2,
                                    kPoison);
  const std::byte* const pattern =
      reinterpret_cast<const std::byte*>(words.data()) +
      transfer.host.begin.value() % sizeof kPoison;
  for (size_t done = 0; done < size; done += kPiece) {
    if (done >= kEachEnd && size - done > kEachEnd) continue;
    RETURN_IF_ERROR(copier.Write(transfer.device + done,
                                 {pattern, std::min(size - done, kPiece)},
                                 {QueueId::kSync, SeenBy::kProgram}));
  }
  return absl::OkStatus();
}

absl::Status RunSection(const Transfer& transfer, Copier& copier,
                        Copier::Route route) {
  const auto& [shape, first] = *transfer.section;
  const HostAddress host = transfer.host.begin + first;
  const DeviceAddress device = transfer.device + first;
  return transfer.kind == Transfer::Kind::kUpload
             ? copier.Upload(device, host, shape, route)
             : copier.Download(host, device, shape, route);
}

}  // namespace

absl::Status Run(const Transfer& transfer, const DeviceServices& services,
                 QueueId queue) {
  Copier& copier = services.copier;
  const Copier::Route route = {queue, transfer.seen_by};
  if (transfer.section != nullptr) return RunSection(transfer, copier, route);
  switch (transfer.kind) {
    case Transfer::Kind::kUpload:
      return copier.Upload(transfer.device, transfer.host, route);
    case Transfer::Kind::kCapture:
      return Capture(transfer, services, route);
    case Transfer::Kind::kDownload:
      return copier.Download(transfer.host, transfer.device, route);
    case Transfer::Kind::kPatch:
      return Patch(transfer, copier, route);
    case Transfer::Kind::kAdoptedPointer:
      return DownloadAdopted(transfer, copier, services.queues, route);
    case Transfer::Kind::kZero:
      return Zero(transfer, copier, route);
    case Transfer::Kind::kPoison:
      return Poison(transfer, copier);
    case Transfer::Kind::kMove:
      // Synchronous, because work on any queue may still use the old place.
      return copier.CopyWithin(transfer.device, transfer.value,
                               {.element_bytes = transfer.host.size}, {});
  }
  return absl::InternalError("unknown kind of transfer");
}

absl::StatusOr<size_t> AppendSmallUploads(absl::Span<const Transfer> transfers,
                                          Copier& copier) {
  constexpr size_t kMostAtOnce = 4;
  absl::InlinedVector<Copier::SmallUpload, kMostAtOnce> uploads;
  for (const Transfer& transfer : transfers.subspan(0, kMostAtOnce)) {
    const bool is_pointer = transfer.kind == Transfer::Kind::kPatch &&
                            transfer.host.size == sizeof transfer.value;
    const bool is_data =
        transfer.kind == Transfer::Kind::kUpload && transfer.section == nullptr;
    if (transfer.seen_by != SeenBy::kLibacc || !(is_pointer || is_data)) break;
    Copier::SmallUpload& upload = uploads.emplace_back();
    upload.to = transfer.device;
    upload.from.begin =
        is_data ? transfer.host.begin : HostAddress(&transfer.value);
    upload.from.size = transfer.host.size;
    upload.is_of_program = is_data;
  }
  if (uploads.size() < 2) return 0;
  return copier.AppendUploads(uploads);
}

size_t BytesOf(const Transfer& transfer) {
  if (transfer.section == nullptr) return transfer.host.size;
  return Measure(transfer.section->shape).value().bytes;
}

}  // namespace libacc
