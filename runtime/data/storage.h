#ifndef RUNTIME_DATA_STORAGE_H_
#define RUNTIME_DATA_STORAGE_H_

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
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
  NewStorage(Transaction& transaction, Construct construct)
      : transaction_(transaction), construct_(construct) {}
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
    SharedBlock block = {};
    bool has_new_block = false;
    DeviceAddress device = {};
  };

  void PlanStruct(const PartialStruct& partial);
  absl::Status PlanFresh(Storage storage);
  absl::Status CheckPortable(const Frame& frame);
  absl::Status Place(Frame& frame);
  void MoveIn(Mapping& member, const Frame& frame);

  void CopyIn(Mapping& mapping, const Frame& frame);
  void AdoptPointers(const Mapping& mapping, HostRange fresh);

  Transaction& transaction_;
  const Construct construct_;
  absl::Span<const DataClause> absent_;
  Ranges uploads_;
  Ranges zeros_;
  absl::InlinedVector<Frame, 2> frames_;
};

// The short way for a few arrays that have nothing to do with each other, or
// with anything that is present. `held` has the mapping of each clause, or
// null. It does what NewStorage would and fills the rest in, or does nothing
// and returns false.
absl::StatusOr<bool> CreateSeparateArrays(Transaction& transaction,
                                          Construct construct,
                                          absl::Span<const DataClause> clauses,
                                          absl::Span<Mapping*> held);

}  // namespace libacc

#endif  // RUNTIME_DATA_STORAGE_H_
