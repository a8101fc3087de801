#include "runtime/launch/argument_builder.h"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "runtime/base/status.h"
#include "runtime/data/attach.h"
#include "runtime/data/loose_descriptors.h"
#include "runtime/data/messages.h"

namespace libacc {
namespace {

// Null if no view holds the address.
DeviceAddress TranslateInViews(const Region& region, HostAddress address) {
  for (const View& view : region.views) {
    if (view.host.Contains(address)) {
      return view.device + (address - view.host.begin);
    }
  }
  return {};
}

// Null if the address has no device copy.
DeviceAddress Translate(const PresentTable& table, const Region& region,
                        HostAddress address) {
  if (const DeviceAddress seen = TranslateInViews(region, address)) return seen;
  const Mapping* const mapping = table.Find(address);
  return mapping != nullptr ? mapping->ToDevice(address) : DeviceAddress();
}

// The biased address for a base that lies below the section of an open region.
DeviceAddress TranslateBase(const PresentTable& table, HostAddress base) {
  const Mapping* const section = table.WholeAbove(base);
  const bool is_device_address =
      table.Find(DeviceAddress(base.value())) != nullptr;
  return section != nullptr && section->structured > 0 && !is_device_address
             ? section->ToDevice(base)
             : DeviceAddress();
}

bool NeedsOwnCopy(Transaction& transaction, const Cell& cell, Region& region) {
  const HostRange pointer = cell.pointer.pointer;
  if (cell.value == Cell::Value::kDeviceAddress) return true;
  if (transaction.table().Find(pointer) != nullptr) return false;
  if (pointer.size == sizeof(void*)) return true;
  const uintptr_t bias = cell.pointer.bias;
  const DeviceAddress data =
      Translate(transaction.table(), region, LoadPointer(pointer.begin) + bias);
  return !data || !ViewDescriptor(transaction, pointer, data - bias, region);
}

}  // namespace

void ArgumentBuilder::LayOut() {
  const auto begin = [](const Variable& variable) {
    return variable.host.begin;
  };
  std::ranges::sort(variables_, {}, begin);
  const auto same_place = [&](const Variable& one, const Variable& other) {
    return begin(one) == begin(other);
  };
  variables_.erase(
      std::unique(variables_.begin(), variables_.end(), same_place),
      variables_.end());

  size_t size = slots_.size() * sizeof(uint64_t);
  for (Variable& variable : variables_) {
    const HostRange host = variable.host;
    variable.offset = RoundUp(size, Arguments::AlignmentOf(host.size));
    size = variable.offset + host.size;
    const bool has_result = variable.clause != nullptr &&
                            Moves(variable.clause->action, Direction::kToHost);
    temporaries_.push_back({variable.offset, static_cast<uint32_t>(host.size),
                            has_result ? host.begin : HostAddress()});
  }
  words_.resize(RoundUp(size, sizeof(uint64_t)) / sizeof(uint64_t));
}

ArgumentBuilder::Variable* ArgumentBuilder::VariableAt(HostAddress address) {
  Variable* const above = std::ranges::upper_bound(
      variables_, address, {},
      [](const Variable& variable) { return variable.host.begin; });
  if (above == variables_.begin()) return nullptr;
  Variable* const below = std::prev(above);
  return below->host.Contains(address) ? below : nullptr;
}

void ArgumentBuilder::PointAt(uint32_t word, const Variable& variable,
                              HostAddress address) {
  WordAt(word) = variable.offset + (address - variable.host.begin);
  relocations_.push_back(word);
  targets_.push_back(variable.offset);
}

void ArgumentBuilder::BindSlot(const PresentTable& table, const Region& region,
                               size_t index) {
  const auto [address, kind] = slots_[index];
  words_[index] = address.value();
  if (!address || kind == Slot::Kind::kValue) return;
  if (Variable* variable = VariableAt(address)) {
    variable->is_kernels_scalar |= kind == Slot::Kind::kKernelsScalar;
    PointAt(index * sizeof(uint64_t), *variable, address);
    return;
  }
  DeviceAddress device = Translate(table, region, address);
  if (!device && kind == Slot::Kind::kBase) {
    device = TranslateBase(table, address);
  }
  if (device) words_[index] = device.value();
}

void ArgumentBuilder::BindCell(const PresentTable& table, const Region& region,
                               const Variable& variable) {
  std::memcpy(bytes() + variable.offset, variable.host.begin.pointer(),
              variable.host.size);
  const HostAddress value(WordAt(variable.offset));
  if (!value || variable.cell->value == Cell::Value::kDeviceAddress) return;

  const uintptr_t bias = variable.cell->pointer.bias;
  if (Variable* target = VariableAt(value + bias)) {
    target->is_pointed_at = true;
    PointAt(variable.offset, *target, value);
  } else if (const DeviceAddress device =
                 Translate(table, region, value + bias)) {
    WordAt(variable.offset) = (device - bias).value();
  }
}

void ArgumentBuilder::Bind(Transaction& transaction,
                           const ComputeConstruct& construct,
                           absl::Span<const DataClause> temporaries,
                           Region& region) {
  const PresentTable& table = transaction.table();
  slots_ = construct.slots;
  for (const DataClause& clause : temporaries) {
    variables_.push_back({.host = clause.range, .clause = &clause});
  }
  for (const Cell& cell : construct.cells) {
    if (NeedsOwnCopy(transaction, cell, region)) {
      variables_.push_back({.host = cell.pointer.pointer, .cell = &cell});
    }
  }
  LayOut();
  for (size_t i = 0; i < slots_.size(); ++i) BindSlot(table, region, i);
  for (const Variable& variable : variables_) {
    if (variable.cell != nullptr) BindCell(table, region, variable);
  }
}

Ranges ArgumentBuilder::ResultRanges() const {
  Ranges ranges;
  for (const Arguments::Temporary& temporary : temporaries_) {
    if (temporary.result) ranges.push_back({temporary.result, temporary.size});
  }
  return ranges;
}

absl::Status ArgumentBuilder::Capture(DataEnvironment& environment,
                                      const Region& region,
                                      const Kernel& kernel) {
  for (const Variable& variable : variables_) {
    if (variable.clause == nullptr) continue;
    RETURN_IF_ERROR(
        environment.services().queues.SettleDownloads(variable.host));
    std::memcpy(bytes() + variable.offset, variable.host.begin.pointer(),
                variable.host.size);
  }
  if (environment.services().settings.translate_pointers) {
    RETURN_IF_ERROR(TranslatePointers(environment, region));
  }
  if (has_results()) DropUnwrittenResults(kernel);
  return absl::OkStatus();
}

// A pointer that no clause names arrives as a scalar like any other.
bool ArgumentBuilder::MayBeUntranslatedPointer(const Variable& variable) const {
  return variable.clause != nullptr && variable.host.size == sizeof(void*) &&
         (variable.clause->action == Action::kCopyIn ||
          variable.is_kernels_scalar) &&
         LoadPointer(variable.host.begin).value() >= kLowestPointer;
}

bool ArgumentBuilder::IsUsedByAnother(HostRange mapping) const {
  return std::ranges::any_of(slots_,
                             [&](const Slot& slot) {
                               return mapping.Contains(slot.address);
                             }) ||
         std::ranges::any_of(variables_, [&](const Variable& variable) {
           return MayBeUntranslatedPointer(variable) &&
                  mapping.Contains(LoadPointer(variable.host.begin));
         });
}

absl::Status ArgumentBuilder::TranslatePointers(DataEnvironment& environment,
                                                const Region& region) {
  for (size_t i = 0; i < variables_.size(); ++i) {
    const Variable& variable = variables_[i];
    if (!MayBeUntranslatedPointer(variable)) continue;
    const HostAddress value(WordAt(variable.offset));

    // `this` comes as such a pointer when only its members are named.
    DeviceAddress device = TranslateInViews(region, value);
    if (!device) device = environment.Locate({value, 1}).device;
    Variable* target = VariableAt(value);
    if (Variable* before = VariableAt(value - 1);
        !device && target == nullptr && before != nullptr &&
        before->host.size > sizeof(void*)) {
      target = before;  // The end of a small array.
    }
    if (!device && target == nullptr) {
      const HostRange before = environment.ExtentAround(value - 1);
      if (before.empty() || !IsUsedByAnother(before)) continue;
      device = environment.Locate(before).device + before.size;
    }
    if (environment.services().settings.strict) {
      return NotPortableError(
          {"implicit copy", variable.host},
          "a pointer to present data (" + ToString(value) + ") has no clause",
          "Name its target, as in `present(p[0:n])`.");
    }
    if (target != nullptr) {
      target->is_pointed_at = true;
      PointAt(variable.offset, *target, value);
    } else {
      WordAt(variable.offset) = device.value();
    }
    temporaries_[i].result = {};  // The host keeps its own pointer.
  }
  return absl::OkStatus();
}

void ArgumentBuilder::DropUnwrittenResults(const Kernel& kernel) {
  for (size_t i = 0; i < variables_.size(); ++i) {
    if (!temporaries_[i].result) continue;
    bool may_change = variables_[i].is_pointed_at;
    for (size_t slot = 0; slot < slots_.size() && !may_change; ++slot) {
      may_change = variables_[i].host.Contains(slots_[slot].address) &&
                   kernel.MayWriteThrough(slot);
    }
    if (!may_change) temporaries_[i].result = {};
  }
}

Arguments ArgumentBuilder::arguments() const {
  return {{reinterpret_cast<const std::byte*>(words_.data()),
           words_.size() * sizeof(uint64_t)},
          slots_.size(),
          temporaries_,
          relocations_,
          targets_};
}

bool ArgumentBuilder::has_results() const {
  return std::ranges::any_of(temporaries_,
                             [](const Arguments::Temporary& temporary) {
                               return static_cast<bool>(temporary.result);
                             });
}

bool ArgumentBuilder::has_unasked_results() const {
  for (size_t i = 0; i < variables_.size(); ++i) {
    if (variables_[i].is_kernels_scalar && temporaries_[i].result) return true;
  }
  return false;
}

}  // namespace libacc
