#include "runtime/launch/argument_builder.h"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "runtime/base/status.h"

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

bool NeedsOwnCopy(const PresentTable& table, const Region& region,
                  const PointerCell& cell) {
  const HostRange pointer = cell.pointer.pointer;
  return cell.value == PointerCell::Value::kDeviceAddress ||
         (table.Find(pointer) == nullptr &&
          std::ranges::count(region.views, pointer, &View::host) == 0);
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

[[gnu::noinline]] uint32_t ArgumentBuilder::AddPrivate(HostRange host,
                                                       bool is_read_only) {
  const auto offset = static_cast<uint32_t>(RoundUp(
      words_.size() * sizeof(uint64_t), Arguments::AlignmentOf(host.size)));
  words_.resize(DivideUp(offset + host.size, sizeof(uint64_t)));
  std::memcpy(bytes() + offset, host.begin.pointer(), host.size);
  temporaries_.push_back(
      {offset, static_cast<uint32_t>(host.size), {}, is_read_only});
  return offset;
}

std::optional<uint32_t> ArgumentBuilder::OffsetOf(HostAddress cell) {
  for (const auto& [host, offset] : private_slots_) {
    if (host.Contains(cell)) return offset + (cell - host.begin);
  }
  const Variable* const variable = VariableAt(cell);
  if (variable == nullptr) return std::nullopt;
  return variable->offset + (cell - variable->host.begin);
}

void ArgumentBuilder::SetWord(uint32_t offset, uint64_t value) {
  std::memcpy(bytes() + offset, &value, sizeof value);
}

void ArgumentBuilder::SetCell(HostAddress cell, DeviceAddress value) {
  if (const auto offset = OffsetOf(cell)) SetWord(*offset, value.value());
}

void ArgumentBuilder::PointCellAtCopy(const FirstPrivate& copy) {
  const HostRange data = copy.data;
  const uint32_t offset = AddPrivate(data, copy.is_unwritten);
  if (const auto cell = OffsetOf(copy.cell)) {
    PointAt(*cell, {data, offset}, LoadPointer(copy.cell));
  }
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

[[gnu::flatten]] void ArgumentBuilder::BindSlot(const PresentTable& table,
                                                const Region& region,
                                                size_t index) {
  const auto [address, kind, size, anchor] = slots_[index];
  words_[index] = address.value();
  if (!address || kind == Slot::Kind::kValue) return;
  if (kind == Slot::Kind::kPrivate) {
    const HostRange host = {address, size};
    private_slots_.emplace_back(host, AddPrivate(host, /*is_read_only=*/true));
    return PointAt(index * sizeof(uint64_t),
                   {host, private_slots_.back().second}, address);
  }
  const HostAddress guide = anchor ? anchor : address;
  if (Variable* variable = VariableAt(guide)) {
    variable->is_kernels_scalar |= kind == Slot::Kind::kKernelsScalar;
    PointAt(index * sizeof(uint64_t), *variable, address);
    return;
  }
  if (const DeviceAddress device = Translate(table, region, guide)) {
    words_[index] = (device + (address - guide)).value();
  }
}

void ArgumentBuilder::BindCell(const PresentTable& table, const Region& region,
                               const Variable& variable) {
  std::memcpy(bytes() + variable.offset, variable.host.begin.pointer(),
              variable.host.size);
  const HostAddress value(WordAt(variable.offset));
  if (!value || variable.cell->value == PointerCell::Value::kDeviceAddress)
    return;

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
                               uint32_t word, HostAddress value,
                               HostAddress anchor) {
  if (Variable* target = VariableAt(anchor)) {
    target->is_pointed_at = true;
    // A PointerCell may have been pointed there already.
    if (std::ranges::count(relocations_, word) == 0) {
      PointAt(word, *target, value);
    }
    return true;
  }
  const DeviceAddress device = Translate(table, region, anchor);
  if (device) SetWord(word, (device + (value - anchor)).value());
  return static_cast<bool>(device);
}

// An `end` pointer goes with the data before it, if the launch uses that.
[[gnu::noinline]] bool ArgumentBuilder::IsEndOfUsedData(
    const PresentTable& table, const Region& region,
    absl::Span<const Translation> all, HostAddress value) {
  if (const Variable* before = VariableAt(value - 1)) {
    return before->clause != nullptr && !before->clause->is_scalar;
  }
  const Mapping* const before = table.Find(value - 1);
  if (before == nullptr) return false;
  const auto leads_there = [&](const Translation& other) {
    return before->host.Contains(other.anchor) ||
           before->host.Contains(LoadPointer(other.cell));
  };
  const auto lies_there = [&](const Slot& slot) {
    return slot.kind == Slot::Kind::kData &&
           before->host.Contains(slot.address);
  };
  return std::ranges::count(region.held, before) > 0 ||
         std::ranges::any_of(slots_, lies_there) ||
         std::ranges::any_of(all, leads_there);
}

[[gnu::flatten]] void ArgumentBuilder::BindTranslations(
    const PresentTable& table, const Region& region,
    absl::Span<const Translation> all) {
  for (const Translation& translation : all) {
    const std::optional<uint32_t> word = OffsetOf(translation.cell);
    if (!word.has_value()) continue;  // The pointer itself is present.
    const HostAddress value = LoadPointer(translation.cell);
    const auto move_with = [&](HostAddress anchor) {
      return anchor && MoveWith(table, region, *word, value, anchor);
    };
    if (move_with(translation.anchor) ||
        (value != translation.anchor && move_with(value)) ||
        (value && translation.may_be_end &&
         IsEndOfUsedData(table, region, all, value) && move_with(value - 1))) {
      KeepFromHost(*word);
    } else if (value && table.Find(DeviceAddress(value.value())) == nullptr) {
      absent_.push_back(&translation);
    }
  }
}

void ArgumentBuilder::KeepFromHost(uint32_t word) {
  if (!private_slots_.empty() && word >= private_slots_[0].second) return;
  for (size_t i = 0; i < variables_.size(); ++i) {
    if (variables_[i].offset != word) continue;
    variables_[i].is_translated = true;
    temporaries_[i].result = {};
  }
}

void ArgumentBuilder::Bind(const PresentTable& table,
                           const ComputeConstruct& construct,
                           absl::Span<const DataClause> temporaries,
                           const Region& region) {
  slots_ = construct.slots;
  for (const DataClause& clause : temporaries) {
    variables_.push_back({.host = clause.range, .clause = &clause});
  }
  for (const PointerCell& cell : construct.cells) {
    if (NeedsOwnCopy(table, region, cell)) {
      variables_.push_back({.host = cell.pointer.pointer, .cell = &cell});
    }
  }
  LayOut();
  for (size_t i = 0; i < slots_.size(); ++i) BindSlot(table, region, i);
  for (const Variable& variable : variables_) {
    if (variable.cell != nullptr) BindCell(table, region, variable);
  }
  BindTranslations(table, region, construct.translations);
}

Ranges ArgumentBuilder::ResultRanges() const {
  Ranges ranges;
  for (const Arguments::Temporary& temporary : temporaries_) {
    if (temporary.result) ranges.push_back({temporary.result, temporary.size});
  }
  return ranges;
}

absl::Status ArgumentBuilder::Capture(Queues& queues, const Kernel& kernel) {
  for (const Variable& variable : variables_) {
    if (variable.clause == nullptr || variable.is_translated) continue;
    RETURN_IF_ERROR(queues.SettleDownloads(variable.host));
    std::memcpy(bytes() + variable.offset, variable.host.begin.pointer(),
                variable.host.size);
  }
  if (has_results()) DropUnwrittenResults(kernel);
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
      const auto [address, kind, size, anchor] = slots_[slot];
      may_change = kind != Slot::Kind::kPrivate &&
                   variables_[i].host.Contains(anchor ? anchor : address) &&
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

bool ArgumentBuilder::has_implicit_results() const {
  for (size_t i = 0; i < variables_.size(); ++i) {
    if (variables_[i].is_kernels_scalar && temporaries_[i].result) return true;
  }
  return false;
}

}  // namespace libacc
