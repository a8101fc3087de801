#ifndef RUNTIME_LAUNCH_ARGUMENT_BUILDER_H_
#define RUNTIME_LAUNCH_ARGUMENT_BUILDER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "runtime/clause/compute.h"
#include "runtime/clause/ranges.h"
#include "runtime/data/region.h"
#include "runtime/device/module.h"
#include "runtime/present/present_table.h"
#include "runtime/queue/queues.h"

namespace libacc {

// Lays out the argument block and the temporaries of one launch.
class ArgumentBuilder {
 public:
  // Inside the transaction that has entered `region`: gives every slot and cell
  // its device address.
  void Bind(const PresentTable& table, const ComputeConstruct& construct,
            absl::Span<const DataClause> temporaries, const Region& region);
  // The host bytes that the launch will write. Known after Bind.
  Ranges ResultRanges() const;

  // With no lock held: reads the temporaries' values.
  absl::Status Capture(Queues& queues, const Kernel& kernel);

  // The pointers that lead to no present data, and are as the host has them.
  absl::Span<const Translation* const> absent() const { return absent_; }
  // After Bind, for a cell of a private slot.
  void SetCell(HostAddress cell, DeviceAddress value);
  // The copy travels with the launch.
  void PointCellAtCopy(const FirstPrivate& copy);

  // Valid until the next copy is added.
  Arguments arguments() const;
  bool has_results() const;
  // Whether a result must arrive before an async launch returns, because the
  // program does not know that it is coming.
  bool has_implicit_results() const;

 private:
  struct Variable {
    bool is_unwritten() const {
      return clause != nullptr && clause->is_unwritten;
    }

    HostRange host;
    uint32_t offset = 0;
    const DataClause* clause = nullptr;  // Null for a cell.
    const PointerCell* cell = nullptr;
    bool is_kernels_scalar = false;
    // Pointed at by another temporary, where the kernel's code can't be
    // followed.
    bool is_pointed_at = false;
    bool is_translated = false;
  };

  void LayOut();
  // Appends a copy of the bytes that nothing looks up, and returns its offset.
  uint32_t AddPrivate(HostRange host, bool is_read_only);
  // Nothing if the cell does not travel with the launch.
  std::optional<uint32_t> OffsetOf(HostAddress cell);
  void SetWord(uint32_t offset, uint64_t value);
  Variable* VariableAt(HostAddress address);
  void BindSlot(const PresentTable& table, const Region& region, size_t index);
  void BindCell(const PresentTable& table, const Region& region,
                const Variable& variable);
  void BindTranslations(const PresentTable& table, const Region& region,
                        absl::Span<const Translation> all);
  // False if the anchor is absent.
  bool MoveWith(const PresentTable& table, const Region& region, uint32_t word,
                HostAddress value, HostAddress anchor);
  // A scalar that has been translated is neither read nor written again.
  void KeepFromHost(uint32_t word);
  bool IsEndOfUsedData(const PresentTable& table, const Region& region,
                       absl::Span<const Translation> all, HostAddress value);
  // Makes the word at that offset point where `address` lies from the variable.
  void PointAt(uint32_t word, const Variable& variable, HostAddress address);

  void DropUnwrittenResults(const Kernel& kernel);

  std::byte* bytes() { return reinterpret_cast<std::byte*>(words_.data()); }
  uint64_t& WordAt(uint32_t offset) {
    return words_[offset / sizeof(uint64_t)];
  }

  absl::Span<const Slot> slots_;
  absl::InlinedVector<uint64_t, 256> words_;
  // In the order of their host addresses, and of their offsets; one temporary
  // for each variable. The private copies follow those.
  absl::InlinedVector<Variable, 32> variables_;
  absl::InlinedVector<Arguments::Temporary, 32> temporaries_;
  absl::InlinedVector<uint32_t, 32> relocations_;
  absl::InlinedVector<uint32_t, 32> targets_;
  absl::InlinedVector<std::pair<HostRange, uint32_t>, 2> private_slots_;
  absl::InlinedVector<const Translation*, 2> absent_;
};

}  // namespace libacc

#endif  // RUNTIME_LAUNCH_ARGUMENT_BUILDER_H_
