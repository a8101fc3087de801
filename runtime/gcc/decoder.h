#ifndef RUNTIME_GCC_DECODER_H_
#define RUNTIME_GCC_DECODER_H_

#include <optional>

#include "absl/container/inlined_vector.h"
#include "runtime/clause/compute.h"
#include "runtime/gcc/map_entries.h"
#include "runtime/gcc/open_regions.h"
#include "runtime/gcc/untyped_pointers.h"
#include "runtime/launch/program.h"
#include "runtime/process/thread_state.h"

namespace libacc::gcc {

// Turns the map entries of one directive into clauses.
//
// GCC surrounds the data with entries for its own bookkeeping: the pointer
// member behind a section, descriptors, and cells on the stack. Each is marked
// as what it is, so that none is counted against a struct or outlives its use.
class Decoder {
 public:
  enum class Purpose { kEnter, kExit, kCompute };

  Decoder(ThreadState& thread, const MapEntries& entries, Purpose purpose);
  // Adds what the kernel needs, but the entries leave out.
  void CompleteFor(Program& program, HostFunction kernel);

  Directive directive(QueueId queue) const { return {data_, pointers_, queue}; }
  ComputeConstruct construct(QueueId queue) const {
    return {.directive = directive(queue),
            .structs = structs_,
            .cells = cells_,
            .slots = slots_,
            .translations = translations_,
            .is_awaited = copies_object_back_ && queue != QueueId::kSync};
  }
  // Those that are variables of their own. See descriptor_copies.h.
  absl::Span<const HostRange> descriptors() const { return descriptors_; }
  bool IsFinalizing() const;

 private:
  // What a `class` variable stands for.
  struct Object {
    HostAddress container;
    HostRange bytes;
    Action action;
  };

  void Decode(size_t index);
  void AddData(size_t index, Action action);
  void AddStruct(size_t index);
  void AddPartialStruct(HostAddress base, HostRange named);
  void AddAttach(size_t index);
  void AddPointerCell(size_t index);
  void AddDescriptor(size_t index);
  void AddDevicePointer(size_t index);

  // In decoder_implied.cc.
  bool IsBareDescriptor(size_t index) const;
  bool LeadsToStruct(size_t index) const;
  HostRange ObjectAt(size_t index, Action action) const;
  // Notes what a kernel reaches through an entry that is a descriptor or the
  // container of a `class` variable. Returns whether that settles the entry.
  bool AddHolder(size_t index, Action action);
  void AddGlobals(const KernelGlobals& globals);
  void AddArray(HostRange range, Action action);
  bool NamesMemberOf(HostRange object) const;
  void AddObject(const Object& object);
  void AddHomesOfPointers(UsesOfKernel uses);
  size_t RoomOf(const PartialStruct& partial) const;
  void MeasureStruct(PartialStruct& partial,
                     const ptx::ArgumentUses* uses) const;
  bool HasStorage(HostRange pointer) const;

  HostRange RangeOf(size_t index) const;
  bool IsFollowedByDescriptor(size_t index) const;
  HostRange StridedMemberOf(size_t index) const;
  bool IsEmpty(size_t index) const;
  bool IsScalarTarget(size_t index) const;
  bool ServesAnAttachClause(size_t index) const;
  // The pointer of an attach or a pointer cell, with its descriptor if any.
  PointerClause PointerOf(size_t index,
                          PointerClause::IfAbsent if_absent) const;
  // The index of the section that such a pointer leads to.
  std::optional<size_t> SectionOf(size_t index) const;
  std::optional<MapEntry> DescriptorAt(HostAddress address) const;
  bool IsPointerMember(size_t index) const;
  bool LiesInOtherData(size_t index) const;
  // From the address to the end of the mapping that holds it.
  HostRange PresentFrom(HostAddress address) const;

  const OpenRegions& regions_ = OpenRegions::Get();
  DataEnvironment& environment_;
  const MapEntries& entries_;
  const Purpose purpose_;
  // The entries before `members_end_` are members of the struct at `parent_`.
  HostAddress parent_;
  size_t members_end_ = 0;
  // GCC 15 and later put members' descriptors ahead of all their arrays.
  bool has_member_descriptor_ = false;
  absl::InlinedVector<HostRange, 1> strided_members_;

  absl::InlinedVector<DataClause, 16> data_;
  absl::InlinedVector<PointerClause, 8> pointers_;
  absl::InlinedVector<PartialStruct, 2> structs_;
  absl::InlinedVector<PointerCell, 16> cells_;
  absl::InlinedVector<Slot, 64> slots_;
  Translations translations_;
  absl::InlinedVector<HostRange, 4> descriptors_;
  bool copies_object_back_ = false;  // Of a `class` variable, and unasked.
  // For CompleteFor.
  absl::InlinedVector<HostRange, 1> arrays_;
  absl::InlinedVector<Object, 1> objects_;
};

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_DECODER_H_
