#ifndef RUNTIME_DATA_TRANSFER_H_
#define RUNTIME_DATA_TRANSFER_H_

#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "runtime/base/address.h"
#include "runtime/copy/copier.h"
#include "runtime/data/environment.h"
#include "runtime/shape/shape.h"

namespace libacc {

// A copy that has been decided on, and is yet to be made.
struct Transfer {
  enum class Kind : uint8_t {
    kUpload,
    kCapture,  // An upload of the bytes as they are now, also on a queue.
    kDownload,
    kMove,   // Within the device, from `value`.
    kPatch,  // An upload of a pointer, with `value` in its first 8 bytes.
    // A download of an adopted pointer, or of part of it. If that still holds
    // `value`, the host gets `host_value` instead.
    kAdoptedPointer,
    kZero,
    kPoison,  // Marks new memory as unwritten, for the checker.
  };
  struct Adopted {
    HostAddress pointer;
    HostAddress host_value;
  };
  struct Section {
    Shape shape;
    size_t first_element = 0;  // Its offset in `host`.
  };

  Kind kind = Kind::kUpload;
  SeenBy seen_by = SeenBy::kLibacc;
  HostRange host;
  DeviceAddress device;  // Of host.begin.
  DeviceAddress value = {};
  std::unique_ptr<Section> section = nullptr;  // Null if all of `host` moves.
  std::unique_ptr<Adopted> adopted = nullptr;
  const char* name = nullptr;
};

absl::Status Run(const Transfer& transfer, const DeviceServices& services,
                 QueueId queue);

// Makes as many of the first synchronous transfers as can join the open batch
// together, and returns their number.
absl::StatusOr<size_t> AppendSmallUploads(absl::Span<const Transfer> transfers,
                                          Copier& copier);

// How many bytes the transfer moves.
size_t BytesOf(const Transfer& transfer);

}  // namespace libacc

#endif  // RUNTIME_DATA_TRANSFER_H_
