// The rules of the data environment, from the text of OpenACC 3.3, whose
// sections the comments cite. They share no code with the runtime.

#ifndef TESTS_MODEL_RULES_H_
#define TESTS_MODEL_RULES_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "tests/model/memory.h"
#include "tests/model/program.h"
#include "tests/model/step.h"
#include "tests/model/table.h"

namespace libacc::model {

// Applies the clauses of one operation to a table, and lists what must happen
// to memory. A method returns false if the program is in error, or if the rules
// leave its outcome open; the table must then be discarded.
class Rules {
 public:
  Rules(Table& table, const Memory& memory, Steps& steps)
      : table_(table), memory_(memory), steps_(steps) {}

  bool EnterData(const std::vector<Clause>& clauses);
  bool ExitData(const Operation& operation);
  bool BeginRegion(const Operation& operation);
  bool EndRegion();
  bool Update(const Operation& operation);
  bool MapData(Range range);
  bool UnmapData(Range range);
  // The compiler reports that the memory ends.
  bool Expire(Range range);
  // A kernel or a copy by address writes the device's copy of `range`.
  bool Overwrite(Range range);

  // The runtime may move the members of the structs that `range` touches.
  void MayMove(Range range);
  // The device's copy of `range`, if all of it is present.
  std::optional<Place> OnDevice(Range range) const;

 private:
  enum class Count : uint8_t { kStructured, kDynamic };
  enum class Detaching : uint8_t {
    kOnce,
    kImmediately,
    kCounterOnly,  // Once, and never an attach that was remembered.
  };

  bool Enter(const std::vector<Clause>& clauses, Count count,
             std::vector<Hold>& holds);
  bool AddMembers(const std::vector<Clause>& clauses);
  bool AddWholes(const std::vector<Clause>& clauses);
  Mapping& Add(Range range);
  void Leave(const std::vector<Clause>& released);
  bool Stays(Range range) const;
  bool HasDynamicCount(Range range) const;

  // rules_pointers.cc
  bool Attach(Hold& hold, const std::vector<Hold>& holds);
  bool Detach(size_t pointer, Detaching detaching);
  bool ReadPointer(size_t pointer);
  void GiveHostValue(size_t pointer);
  void SpareAttachedPointers(std::vector<Range>& ranges) const;

  // late_parents.cc
  void NoteAttach(const Attachment& attachment);
  void NoteDetached(size_t pointer);
  void UndoRemembered(size_t pointer, Detaching detaching);
  bool NoteArrivals(const std::vector<Clause>& arriving,
                    const std::vector<Range>& zeroed, const Table& before);
  bool NoteUploads(const std::vector<Range>& ranges);
  void NoteDepartures();
  void Adopt(Attachment& late);

  void Upload(Range range);
  void Download(Range range);

  Table& table_;
  const Memory& memory_;
  Steps& steps_;
  std::vector<size_t> detached_;  // By this operation.
};

}  // namespace libacc::model

#endif  // TESTS_MODEL_RULES_H_
