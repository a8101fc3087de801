// The rules of the data environment. They share no code with the runtime.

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

  // The runtime may move the members of the structs that `range` touches.
  void MayMove(Range range);
  // The device's copy of `range`, if all of it is present.
  std::optional<Place> OnDevice(Range range) const;

 private:
  enum class Count : uint8_t { kStructured, kDynamic };
  enum class Detaching : uint8_t { kOnce, kFinally };

  bool Enter(const std::vector<Clause>& clauses, Count count,
             std::vector<Hold>& holds);
  bool AddMembers(const std::vector<Clause>& clauses);
  bool AddWholes(const std::vector<Clause>& clauses);
  Mapping& Add(Range range);
  bool AdoptWaitingAttachments(const std::vector<Clause>& clauses,
                               const Table& before);
  void Leave(const std::vector<Clause>& released);
  void DropDeadAttachments();

  bool Attach(Hold& hold);
  bool Detach(size_t pointer, Detaching detaching);
  bool ReadPointer(size_t pointer);
  void WriteDeviceAddress(size_t pointer);

  void SpareAttachedPointers(std::vector<Range>& ranges) const;
  void Upload(Range range);
  void Download(Range range);

  Table& table_;
  const Memory& memory_;
  Steps& steps_;
  std::vector<size_t> detached_;  // By this operation.
};

}  // namespace libacc::model

#endif  // TESTS_MODEL_RULES_H_
