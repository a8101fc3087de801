#include "runtime/launch/argument_builder.h"

#include <algorithm>
#include <cstdlib>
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
                            has_result ? host.begin : HostAddress(),
                            variable.is_unwritten()});
  }
  words_.resize(DivideUp(size, sizeof(uint64_t)));
}

uint32_t ArgumentBuilder::AddPrivate(HostRange host, bool is_read_only) {
  const auto offset = static_cast<uint32_t>(RoundUp(
      words_.size() * sizeof(uint64_t), Arguments::AlignmentOf(host.size)));
  words_.resize(DivideUp(offset + host.size, sizeof(uint64_t)));
  std::memcpy(bytes() + offset, host.begin.pointer(), host.size);
  temporaries_.push_back(
      {offset, static_cast<uint32_t>(host.size), {}, is_read_only});
  return offset;
}

uint32_t ArgumentBuilder::OffsetOf(HostAddress cell) const {
  for (const auto& [host, offset] : private_slots_) {
    if (host.Contains({cell, sizeof(void*)}))
      return offset + (cell - host.begin);
  }
  std::abort();  // The front ends see to it that a private slot holds each
                 // cell.
}

void ArgumentBuilder::SetWord(uint32_t offset, uint64_t value) {
  std::memcpy(bytes() + offset, &value, sizeof value);
}

void ArgumentBuilder::SetCell(HostAddress cell, DeviceAddress value) {
  SetWord(OffsetOf(cell), value.value());
}

void ArgumentBuilder::PointCellAtCopy(const FirstPrivate& copy) {
  const HostRange data = copy.data;
  const uint32_t offset = AddPrivate(data, copy.is_unwritten);
  PointAt(OffsetOf(copy.cell), {data, offset}, LoadPointer(copy.cell));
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
  SetWord(word, variable.offset + (address - variable.host.begin));
  relocations_.push_back(word);
  targets_.push_back(variable.offset);
}

void ArgumentBuilder::BindSlot(const PresentTable& table, const Region& region,
                               size_t index) {
  const auto [address, kind, size] = slots_[index];
  words_[index] = address.value();
  if (!address || kind == Slot::Kind::kValue) return;
  if (kind == Slot::Kind::kPrivate) {
    const HostRange host = {address, size};
    private_slots_.emplace_back(host, AddPrivate(host, /*is_read_only=*/true));
    return PointAt(index * sizeof(uint64_t),
                   {host, private_slots_.back().second}, address);
  }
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

bool ArgumentBuilder::MoveWith(const PresentTable& table, const Region& region,
                               HostAddress cell, HostAddress anchor) {
  const HostAddress value = LoadPointer(cell);
  if (Variable* target = VariableAt(anchor)) {
    target->is_pointed_at = true;
    PointAt(OffsetOf(cell), *target, value);
    return true;
  }
  const DeviceAddress device = Translate(table, region, anchor);
  if (device) SetCell(cell, device + (value - anchor));
  return static_cast<bool>(device);
}

// An `end` pointer goes with the data before it, if the launch uses that.
bool ArgumentBuilder::IsEndOfUsedData(const PresentTable& table,
                                      const Region& region,
                                      absl::Span<const Translation> all,
                                      HostAddress value) {
  if (const Variable* before = VariableAt(value - 1)) {
    return before->clause != nullptr && !before->clause->is_scalar;
  }
  const Mapping* const before = table.Find(value - 1);
  if (before == nullptr) return false;
  const auto leads_there = [&](const Translation& other) {
    return before->host.Contains(other.anchor) ||
           before->host.Contains(LoadPointer(other.cell));
  };
  return std::ranges::count(region.held, before) > 0 ||
         std::ranges::any_of(all, leads_there);
}

void ArgumentBuilder::BindTranslations(const PresentTable& table,
                                       const Region& region,
                                       absl::Span<const Translation> all) {
  for (const Translation& translation : all) {
    const HostAddress cell = translation.cell;
    const HostAddress anchor = translation.anchor;
    if (anchor && MoveWith(table, region, cell, anchor)) continue;
    const HostAddress value = LoadPointer(cell);
    if (!value || (value != anchor && MoveWith(table, region, cell, value))) {
      continue;
    }
    if (IsEndOfUsedData(table, region, all, value)) {
      MoveWith(table, region, cell, value - 1);
    } else if (table.Find(DeviceAddress(value.value())) == nullptr) {
      absent_.push_back(&translation);
    }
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
  BindTranslations(table, region, construct.translations);
  has_untyped_scalars_ = construct.has_untyped_scalars;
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
  if (has_untyped_scalars_ &&
      environment.services().settings.translate_pointers) {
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
    if (temporaries_[i].is_read_only) {
      temporaries_[i].result = {};
      continue;
    }
    bool may_change = variables_[i].is_pointed_at;
    for (size_t slot = 0; slot < slots_.size() && !may_change; ++slot) {
      may_change = slots_[slot].kind != Slot::Kind::kPrivate &&
                   variables_[i].host.Contains(slots_[slot].address) &&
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
