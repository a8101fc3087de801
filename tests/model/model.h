#ifndef TESTS_MODEL_MODEL_H_
#define TESTS_MODEL_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "tests/model/memory.h"
#include "tests/model/program.h"
#include "tests/model/step.h"
#include "tests/model/table.h"
#include "tests/model/timeline.h"

namespace libacc::model {

// Says what a program must do. It refuses an operation that is an error, that
// races, or whose outcome is open, and is then unchanged. So the accepted part
// of any list of operations is a valid program, which makes generating and
// shrinking simple.
class Model {
 public:
  Model(uintptr_t arena, size_t size) : memory_(arena, size) {}

  bool Accept(const Operation& operation);

  // The next operation on the way to an empty table, which first shows the host
  // all device memory. Nothing once the table is empty.
  std::optional<Operation> NextCleanUp();

  const Table& table() const { return table_; }
  const Memory& memory() const { return memory_; }
  const Timeline& timeline() const { return timeline_; }
  // The result of the last operation, if that was a kSum of defined bytes.
  std::optional<uint64_t> sum() const { return sum_; }

 private:
  Table table_;
  Memory memory_;
  Timeline timeline_;
  std::optional<uint64_t> sum_;
  bool has_shown_device_ = false;

  // Accept's working copies, kept for their capacity.
  Table next_table_;
  Timeline next_timeline_;
  Steps steps_;
};

}  // namespace libacc::model

#endif  // TESTS_MODEL_MODEL_H_
