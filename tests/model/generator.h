#ifndef TESTS_MODEL_GENERATOR_H_
#define TESTS_MODEL_GENERATOR_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

#include "tests/model/model.h"
#include "tests/model/program.h"

namespace libacc::model {

// Bounds on a program's largest array, in bytes.
struct ArraySizes {
  size_t at_least = 1;
  size_t at_most = kLargestArena / 4;
};

// Proposes operations that the model is likely to accept. The seed also picks
// the program's habits: its sizes, the kinds of operation that it leaves out,
// how much it queues. Programs with narrow habits reach states that an even mix
// does not, such as long batches.
class Generator {
 public:
  // After a kernel has handed out an address the runtime defers nothing, so
  // that is only for a program after which the device is shut down.
  enum class Afterwards : uint8_t { kDeviceGoesOn, kDeviceRestarts };

  Generator(uint64_t seed, ArraySizes sizes, Afterwards afterwards);

  size_t arena_size() const { return arrays_.back().end(); }
  size_t length() const { return length_; }

  // Returns an operation that `model` has accepted.
  Operation Next(Model& model);

 private:
  uint64_t Random();
  size_t Below(size_t limit) { return Random() % limit; }
  bool Percent(size_t chance) { return Below(100) < chance; }
  template <typename Items>
  auto Pick(const Items& items) {
    return *(std::begin(items) + Below(std::size(items)));
  }
  template <typename Item>
  Item OneOf(std::initializer_list<Item> items) {
    return Pick(items);
  }

  Range PartOf(Range range);
  Range AnyRange();
  Range PresentRange();
  Range HandedOutRange();
  Range Around(Range range);
  Range SectionFrom(size_t target);
  size_t AnyPointer();

  bool SuitsHabits(const Operation& operation) const;
  std::optional<Operation> Propose();
  std::optional<Operation> ReadBehindLast();
  std::optional<Operation> RepeatShifted();
  void AddDataClauses(Operation& operation,
                      std::initializer_list<Action> actions);
  Clause DataClause(const Operation& operation, Action action);
  void AddUpdateClauses(Operation& operation);
  void Stride(Clause& clause);
  void SetOperands(Operation& operation, Range to, Range from);
  bool MakeDirective(Operation& operation);
  void MakeHostCall(Operation& operation);
  void MakeMix(Operation& operation);
  void MakeSum(Operation& operation);
  bool MakeFollow(Operation& operation);
  std::optional<Range> WalkPointers(Operation& operation);
  void MakeCopy(Operation& operation);

  uint64_t state_;
  std::vector<Range> arrays_;
  size_t length_;
  std::vector<Kind> kinds_;  // Each as often as it should be picked.
  size_t async_percent_;
  size_t struct_percent_;
  size_t repeat_percent_;
  int queue_count_;
  bool hands_out_;
  bool reuses_memory_;  // It frees memory, and writes data over pointers.

  const Model* model_ = nullptr;
  std::optional<Operation> last_;
  size_t shift_ = 0;
};

}  // namespace libacc::model

#endif  // TESTS_MODEL_GENERATOR_H_
