// Small copies that wait on their queue for more to join them.

#ifndef RUNTIME_COPY_BATCHES_H_
#define RUNTIME_COPY_BATCHES_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/status/status.h"
#include "runtime/base/address.h"
#include "runtime/device/stream.h"
#include "runtime/memory/staging.h"
#include "runtime/queue/work.h"

namespace libacc {

// Device ranges that each have a place in one staging buffer, and that move in
// one driver call: a flat copy if there is one range, a 2D copy if they are
// evenly spaced, and otherwise a kernel, whose table follows them in the
// buffer.
class Parcel {
 public:
  struct Item {
    DeviceRange device;
    size_t offset = 0;  // In the buffer.
  };

  Parcel(Staging::Buffer buffer, CopyLimits limits);

  // Returns the place of `range`, or null if it doesn't fit. A range that
  // starts where the last one ends extends that item.
  HostAddress Add(DeviceRange range);

  const std::vector<Item>& items() const { return items_; }
  HostAddress PlaceOf(const Item& item) const {
    return buffer_.host() + item.offset;
  }

  absl::Status Submit(Stream& stream, Direction direction);
  // For the completion, after Submit.
  Staging::Buffer TakeBuffer();

 private:
  bool IsEvenlySpaced() const;
  absl::Status SubmitPieces(Stream& stream, Direction direction);

  Staging::Buffer buffer_;
  const CopyLimits limits_;
  std::vector<Item> items_;
  size_t used_ = 0;
  size_t table_bytes_ = 0;  // Kept free, in case the kernel is needed.
};

// The bytes are captured when they are added. The device writes the items in no
// order, so they never overlap.
class UploadBatch final : public Batch {
 public:
  UploadBatch(Staging::Buffer buffer, CopyLimits limits);

  // Bytes that lie within an item replace that part of it. False if they
  // overlap the items in any other way, or don't fit.
  bool Add(DeviceAddress to, HostRange from);

  absl::Status Flush(Submission& submission) override;
  bool DownloadsInto(HostRange) const override { return false; }

 private:
  HostAddress FindPlace(DeviceRange range);

  Parcel parcel_;
  absl::btree_map<DeviceAddress, size_t> item_at_;  // By its first byte.
};

// The completion scatters the bytes in the order in which they were added.
class DownloadBatch final : public Batch {
 public:
  DownloadBatch(Staging::Buffer buffer, CopyLimits limits);

  // False if the bytes don't fit.
  bool Add(HostRange to, DeviceAddress from);

  absl::Status Flush(Submission& submission) override;
  bool DownloadsInto(HostRange range) const override {
    return hull_.Overlaps(range);
  }

 private:
  struct Delivery {
    HostRange to;
    HostAddress from;
  };

  static void Scatter(const std::vector<Delivery>& deliveries);

  Parcel parcel_;
  std::vector<Delivery> deliveries_;
  HostRange hull_;
};

}  // namespace libacc

#endif  // RUNTIME_COPY_BATCHES_H_
