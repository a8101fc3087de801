#ifndef RUNTIME_LAUNCH_ARGUMENT_BUILDER_H_
#define RUNTIME_LAUNCH_ARGUMENT_BUILDER_H_

#include <cstddef>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "runtime/clause/compute.h"
#include "runtime/data/region.h"
#include "runtime/data/transaction.h"
#include "runtime/device/module.h"

namespace libacc {

// Lays out the argument block and the temporaries of one launch.
class ArgumentBuilder {
 public:
  // Inside the transaction that has entered `region`: gives every slot and cell
  // its device address.
  void Bind(Transaction& transaction, const ComputeConstruct& construct,
            absl::Span<const DataClause> temporaries, Region& region);
  // The host bytes that the launch will write. Known after Bind.
  Ranges ResultRanges() const;

  // With no lock held: reads the temporaries' values.
  absl::Status Capture(DataEnvironment& environment, const Region& region,
                       const Kernel& kernel);

  Arguments arguments() const;
  bool has_results() const;
  // Whether a result must arrive before an async launch returns, because the
  // program does not know that it is coming.
  bool has_unasked_results() const;

 private:
  struct Variable {
    HostRange host;
    uint32_t offset = 0;
    const DataClause* clause = nullptr;  // Null for a cell.
    const Cell* cell = nullptr;
    bool is_kernels_scalar = false;
    // Pointed at by another temporary, where the kernel's code can't be
    // followed.
    bool is_pointed_at = false;
  };

  void LayOut();
  Variable* VariableAt(HostAddress address);
  void BindSlot(const PresentTable& table, const Region& region, size_t index);
  void BindCell(const PresentTable& table, const Region& region,
                const Variable& variable);
  // Makes the word at that offset point where `address` lies from the variable.
  void PointAt(uint32_t word, const Variable& variable, HostAddress address);

  bool MayBeUntranslatedPointer(const Variable& variable) const;
  absl::Status TranslatePointers(DataEnvironment& environment,
                                 const Region& region);
  bool IsUsedByAnother(HostRange mapping) const;
  void DropUnwrittenResults(const Kernel& kernel);

  std::byte* bytes() { return reinterpret_cast<std::byte*>(words_.data()); }
  uint64_t& WordAt(uint32_t offset) {
    return words_[offset / sizeof(uint64_t)];
  }
  uint64_t WordAt(uint32_t offset) const {
    return words_[offset / sizeof(uint64_t)];
  }

  absl::Span<const Slot> slots_;
  absl::InlinedVector<uint64_t, 256> words_;
  // In the order of their host addresses, and of their offsets; one temporary
  // for each variable.
  absl::InlinedVector<Variable, 32> variables_;
  absl::InlinedVector<Arguments::Temporary, 32> temporaries_;
  absl::InlinedVector<uint32_t, 32> relocations_;
  absl::InlinedVector<uint32_t, 32> targets_;
};

}  // namespace libacc

#endif  // RUNTIME_LAUNCH_ARGUMENT_BUILDER_H_
