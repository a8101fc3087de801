// The short way for an update of one contiguous range. A halo may come row by
// row, in thousands of those.

#ifndef RUNTIME_DATA_PRESENT_ROW_H_
#define RUNTIME_DATA_PRESENT_ROW_H_

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "runtime/copy/row_offer.h"
#include "runtime/data/environment.h"

namespace libacc {

// The updates of one thread. Once it has queued downloads of several evenly
// spaced rows, the next ones take no lock: see copy/row_offer.h.
class RowUpdates {
 public:
  // Both do what Update would, if that is one copy and nobody observes it.
  // Otherwise they do nothing and return false.
  bool DownloadNext(const DataEnvironment& environment, HostRange row,
                    QueueId queue) {
    if (offer_ == nullptr || row != next_ || queue != queue_ ||
        &environment != environment_ || environment.version() != version_ ||
        IsObserved() || !offer_->Take()) {
      return false;
    }
    next_.begin = next_.begin + pitch_;
    return true;
  }
  absl::StatusOr<bool> Update(DataEnvironment& environment, HostRange row,
                              Direction direction, QueueId queue);

 private:
  // Returns whether enough such rows have come in a row to expect more.
  bool Follow(HostRange row, QueueId queue);

  HostRange next_;
  size_t pitch_ = 0;
  QueueId queue_ = QueueId::kSync;
  int streak_ = 0;
  // It holds as long as that environment has that version.
  std::shared_ptr<RowOffer> offer_;
  const DataEnvironment* environment_ = nullptr;
  uint64_t version_ = 0;
};

}  // namespace libacc

#endif  // RUNTIME_DATA_PRESENT_ROW_H_
