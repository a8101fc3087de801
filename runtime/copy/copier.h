#ifndef RUNTIME_COPY_COPIER_H_
#define RUNTIME_COPY_COPIER_H_

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "runtime/base/address.h"
#include "runtime/base/settings.h"
#include "runtime/copy/address_watch.h"
#include "runtime/copy/kernel_gate.h"
#include "runtime/copy/read_ahead.h"
#include "runtime/copy/route.h"
#include "runtime/copy/row_offer.h"
#include "runtime/copy/transfer.h"
#include "runtime/copy/tuning.h"
#include "runtime/memory/pool.h"
#include "runtime/memory/staging.h"
#include "runtime/queue/queues.h"
#include "runtime/shape/shape.h"

namespace libacc {

// Moves bytes to, from and within one device.
//
// Copies on one queue take effect in the order of the calls. On kSync a copy
// runs after all earlier work on every queue, and when it returns the host
// memory is free to be read or changed.
//
// A small contiguous copy of private memory joins its queue's batch, or, as a
// synchronous download, goes to ReadAhead. All else goes to Transfers.
//
// Thread-safe; no lock is held while waiting. Destroying a Copier abandons the
// work that is left on the queues.
class Copier {
 public:
  using Route = CopyRoute;

  struct SmallUpload {
    DeviceAddress to;
    HostRange from;
    bool is_of_program = false;  // Rather than bytes of libacc's own.
  };

  Copier(Device& device, Queues& queues, Pool& pool, const Settings& settings,
         const CopyTuning& tuning = {});

  absl::Status Upload(DeviceAddress to, HostRange from, Route route);
  absl::Status Download(HostRange to, DeviceAddress from, Route route);
  // Uploads bytes of libacc's own, which are read before the call returns.
  absl::Status Write(DeviceAddress to, absl::Span<const std::byte> bytes,
                     Route route);

  // The addresses are those of the first element. The shape has been measured,
  // and its span on the device lies within one allocation.
  absl::Status Upload(DeviceAddress to, HostAddress from, const Shape& shape,
                      Route route);
  absl::Status Download(HostAddress to, DeviceAddress from, const Shape& shape,
                        Route route);
  absl::Status CopyWithin(DeviceAddress to, DeviceAddress from,
                          const Shape& shape, Route route);

  // Adds synchronous uploads to private memory to the open batch, all at once.
  // Returns how many of the first ones that took.
  absl::StatusOr<size_t> AppendUploads(absl::Span<const SmallUpload> uploads);
  // After a queued download of private memory. Null if the rows can't join it.
  absl::StatusOr<std::shared_ptr<RowOffer>> OfferRows(const NextRows& rows,
                                                      QueueId queue);

  AddressWatch& address_watch() { return address_watch_; }
  // The program has got these bytes from the device by another way.
  absl::Status NoteArrival(HostRange bytes) {
    return address_watch_.Search(bytes) ? queues_.Flush() : absl::OkStatus();
  }

  // The program may come to know any device address.
  absl::Status StopDeferring() {
    return address_watch_.AssumeFound() ? queues_.Flush() : absl::OkStatus();
  }

 private:
  Route Actual(Route route) const {
    if (address_watch_.has_found()) route.seen_by = SeenBy::kProgram;
    return route;
  }
  absl::Status Fetch(HostRange to, DeviceAddress from, Route route);
  // Searches a download for addresses, now or when it completes.
  absl::Status Watch(HostRange to, Route route);
  bool MayBatch(size_t bytes, Route route) const {
    return route.is_private() && bytes <= largest_small_copy_;
  }

  // These return false if the copy has to be made another way.
  absl::StatusOr<bool> DeferUpload(DeviceAddress to, HostRange from,
                                   QueueId queue);
  template <typename BatchType>
  absl::StatusOr<bool> AddToBatch(QueueId queue, Effect effect,
                                  DeviceAddress device, HostRange host);
  template <typename BatchType>
  absl::StatusOr<bool> OpenBatch(QueueId queue, Effect effect,
                                 DeviceAddress device, HostRange host);

  Device& device_;
  Queues& queues_;
  Pool& pool_;
  const size_t batch_bytes_;
  const size_t largest_small_copy_;
  AddressWatch address_watch_;
  KernelGate gate_;
  Staging staging_;
  Transfers transfers_;
  ReadAhead read_ahead_;
};

}  // namespace libacc

#endif  // RUNTIME_COPY_COPIER_H_
