#ifndef RUNTIME_DATA_STORAGE_H_
#define RUNTIME_DATA_STORAGE_H_

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "runtime/clause/compute.h"
#include "runtime/clause/plan.h"
#include "runtime/data/messages.h"
#include "runtime/data/region.h"
#include "runtime/data/transaction.h"

namespace libacc {

// Gives device memory to the absent data of one directive.
//
// Prepare does all that can fail, and changes nothing in the table; Create then
// can't fail. So a directive happens entirely or not at all.
class NewStorage {
 public:
  explicit NewStorage(Transaction& transaction) : transaction_(transaction) {}
  ~NewStorage();  // Returns the memory if Create never came.
  NewStorage(const NewStorage&) = delete;
  NewStorage& operator=(const NewStorage&) = delete;

  // The arguments outlive this. No whole contains one of the `structs`.
  absl::Status Prepare(absl::Span<const DataClause> absent,
                       absl::Span<const PartialStruct> structs);
  // Makes the mappings, with counts of zero, and copies their data in.
  void Create();
  // After the directive's attaches: lists the members that it did not name.
  void CompleteStructs(Region& region);

 private:
  // Host bytes that keep their offsets in one block of device memory.
  struct Frame {
    DeviceAddress ToDevice(HostAddress address) const {
      return device + (address - host.begin);
    }

    HostRange host;
    Request request;
    HostAddress parent = {};  // Set if it is for members alone.
    const PartialStruct* partial = nullptr;
    size_t alignment = 1;
    absl::InlinedVector<Storage, 1> fresh = {};
    PresentTable::Mappings adopted = {};  // Members that are present already.
    Block* block = nullptr;
    DeviceAddress device = {};
  };

  void PlanStruct(const PartialStruct& partial);
  absl::Status PlanFresh(Storage storage);
  absl::Status CheckPortable(const Frame& frame);
  absl::Status Place(Frame& frame);
  void MoveIn(Mapping& member, const Frame& frame);
  Mapping& Insert(const Storage& storage, const Frame& frame);
  void CopyIn(Mapping& mapping, const Frame& frame);
  void AdoptPointers(const Mapping& mapping, HostRange fresh);

  Transaction& transaction_;
  absl::Span<const DataClause> absent_;
  Ranges uploads_;
  Ranges zeros_;
  absl::InlinedVector<Frame, 2> frames_;
};

}  // namespace libacc

#endif  // RUNTIME_DATA_STORAGE_H_
