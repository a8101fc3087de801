// Small copies that wait on their queue for more to join them.

#ifndef RUNTIME_COPY_BATCHES_H_
#define RUNTIME_COPY_BATCHES_H_

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "runtime/base/address.h"
#include "runtime/copy/address_watch.h"
#include "runtime/copy/row_offer.h"
#include "runtime/copy/staged_ranges.h"
#include "runtime/queue/work.h"

namespace libacc {

// The bytes are captured when they are added. The device writes the staged
// ranges in no order, so they never overlap.
class UploadBatch final : public Batch {
 public:
  explicit UploadBatch(StagedRanges staged) : ranges_(std::move(staged)) {}

  // Bytes that lie within an earlier upload replace that part of it. False if
  // they overlap earlier ones in any other way, or don't fit.
  bool Add(DeviceAddress to, HostRange from);

  absl::Status Flush(Submission& submission) override;
  bool DownloadsInto(HostRange) const override { return false; }

 private:
  struct Upload {
    DeviceAddress begin;
    HostRange place;  // Where its bytes are captured.
  };

  // Uploads that lie close together. None of them touches the gap.
  struct Cluster {
    void Add(DeviceRange range);

    DeviceRange hull;
    DeviceRange gap = {};
  };

  // Returns whether the range may overlap one that was given before.
  bool Cover(DeviceRange range);
  // Null if no earlier upload overlaps the range.
  const Upload* FindOverlapping(DeviceRange range);

  StagedRanges ranges_;
  // Uploads mostly work their way along a few places, and then overlap none of
  // these. Only one that does needs the others in order.
  absl::InlinedVector<Cluster, 8> clusters_;
  int searches_ = 0;
  std::vector<Upload> unsorted_;
  absl::btree_map<DeviceAddress, Upload> sorted_;
};

// The completion scatters the bytes in the order in which they were added.
class DownloadBatch final : public Batch {
 public:
  explicit DownloadBatch(StagedRanges staged) : ranges_(std::move(staged)) {}

  ~DownloadBatch() override { CloseOffer(); }
  void set_watch(AddressWatch* watch) { watch_ = watch; }
  // False if the bytes don't fit.
  bool Add(DeviceAddress from, HostRange to) {
    if (offer_ != nullptr) CloseOffer();
    if (deliveries_.empty() ||
        !deliveries_.back().IsNextRow(to.begin, to.size) ||
        !ranges_.AddNextRow(from, to.size)) {
      return AddAnywhere(from, to);
    }
    ++deliveries_.back().count;
    hull_.size = std::max(hull_.size, to.end() - hull_.begin);
    return true;
  }

  // Null unless `rows` go on from those that were added last.
  std::shared_ptr<RowOffer> Offer(const NextRows& rows);
  absl::Status Flush(Submission& submission) override;
  bool DownloadsInto(HostRange range) const override {
    return hull_.Overlaps(range) || offered_.Overlaps(range);
  }

 private:
  bool AddAnywhere(DeviceAddress from, HostRange to);
  // Adds the rows that have been taken.
  void CloseOffer();

  StagedRanges ranges_;
  std::vector<Strip<HostSpace>> deliveries_;
  HostRange hull_;
  std::shared_ptr<RowOffer> offer_;
  HostRange offered_;
  AddressWatch* watch_ = nullptr;
};

}  // namespace libacc

#endif  // RUNTIME_COPY_BATCHES_H_
