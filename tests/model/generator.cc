#include "tests/model/generator.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "tests/model/gcc_entries.h"

namespace libacc::model {
namespace {

constexpr std::pair<Kind, int> kWeights[] = {{Kind::kEnter, 12},
                                             {Kind::kExit, 10},
                                             {Kind::kBeginRegion, 5},
                                             {Kind::kEndRegion, 4},
                                             {Kind::kUpdate, 14},
                                             {Kind::kMix, 8},
                                             {Kind::kFollow, 8},
                                             {Kind::kFollowSection, 8},
                                             {Kind::kSum, 2},
                                             {Kind::kFill, 6},
                                             {Kind::kSetPointer, 4},
                                             {Kind::kFree, 3},
                                             {Kind::kWait, 3},
                                             {Kind::kWaitAll, 1},
                                             {Kind::kPoll, 1},
                                             {Kind::kHandOut, 3},
                                             {Kind::kKernelHandsOut, 3},
                                             {Kind::kMapData, 1},
                                             {Kind::kUnmapData, 3},
                                             {Kind::kMemcpyToDevice, 2},
                                             {Kind::kMemcpyFromDevice, 2},
                                             {Kind::kMemcpyDevice, 2},
                                             {Kind::kMixDevicePointers, 2},
                                             {Kind::kForeignWrite, 4},
                                             {Kind::kForeignRead, 4}};

// The largest array of a program, and how many programs in 2000 have it. The
// sizes lie around those at which the runtime changes its way of copying.
constexpr std::pair<size_t, size_t> kScales[] = {
    {24, 600},     {300, 1100},    {5'000, 250},
    {100'000, 45}, {1'200'000, 4}, {12'000'000, 1}};

constexpr size_t kDeepestNesting = 6;

}  // namespace

Generator::Generator(uint64_t seed, ArraySizes sizes, Afterwards afterwards)
    : state_(seed) {
  state_ = Random();
  size_t scale = 0;
  for (size_t ticket = Below(2000); const auto& [size, share] : kScales) {
    scale = std::min(std::max(size, sizes.at_least), sizes.at_most);
    if (ticket < share) break;
    ticket -= share;
  }
  const bool is_large = scale > 1'000'000;
  for (size_t i = 0, count = is_large ? 3 : 2 + Below(14); i < count; ++i) {
    const size_t size = i == 0 ? scale : 1 + Below(scale);
    arrays_.push_back({i == 0 ? kFirstArray : arrays_.back().end(), size});
  }
  length_ = is_large ? 40 : 50 + Below(300);
  async_percent_ = OneOf<size_t>({0, 30, 70, 95});
  struct_percent_ = OneOf<size_t>({0, 15, 30, 60});
  repeat_percent_ = OneOf<size_t>({0, 20, 70});
  queue_count_ = 1 + static_cast<int>(Below(kQueueCount));
  const bool restarts = afterwards == Afterwards::kDeviceRestarts;
  hands_out_ = restarts || Percent(35);
  reuses_memory_ = Percent(35);
  for (const auto& [kind, weight] : kWeights) {
    const bool is_needed = kind == Kind::kEnter || kind == Kind::kFill;
    if (kind >= Kind::kHandOut && !hands_out_) continue;
    if (kind == Kind::kKernelHandsOut && !restarts) continue;
    if (kind == Kind::kFree && !reuses_memory_) continue;
    if (is_needed || Percent(85)) kinds_.insert(kinds_.end(), weight, kind);
  }
}

// SplitMix64, which unlike <random>'s distributions is the same everywhere.
uint64_t Generator::Random() {
  uint64_t value = state_ += 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

Operation Generator::Next(Model& model) {
  model_ = &model;
  while (true) {
    std::optional<Operation> operation;
    if (hands_out_ && Percent(20)) operation = ReadBehindLast();
    if (!operation)
      operation = Percent(repeat_percent_) ? RepeatShifted() : Propose();
    if (operation && SuitsHabits(*operation) && CanBeWritten(*operation) &&
        model.Accept(*operation)) {
      last_ = operation;
      return *std::move(operation);
    }
    // Now and then a race would refuse everything that the habits allow.
    if (Below(200) == 0 && model.Accept({.kind = Kind::kWaitAll})) {
      return {.kind = Kind::kWaitAll};
    }
  }
}

bool Generator::SuitsHabits(const Operation& operation) const {
  const Kind kind = operation.kind;
  const bool writes = kind == Kind::kMix || kind == Kind::kFollow ||
                      kind == Kind::kFill || kind >= Kind::kMemcpyToDevice;
  return reuses_memory_ || !writes ||
         !OverlapsPointer({operation.to, operation.size});
}

// ---- Ranges -----------------------------------------------------------------

Range Generator::PartOf(Range range) {
  if (Percent(40)) return range;
  const size_t most =
      Percent(30) ? std::min<size_t>(range.size, 16) : range.size;
  const size_t size = 1 + Below(most);
  const size_t slack = range.size - size;
  return {range.begin +
              OneOf({size_t{0}, slack, Below(slack + 1), Below(slack + 1)}),
          size};
}

Range Generator::AnyRange() {
  if (!Percent(struct_percent_)) return PartOf(Pick(arrays_));
  const bool is_struct = Percent(75);
  const Range zone = is_struct ? kStructs : kPointerArray;
  const size_t unit = is_struct ? kStructSize : kPointerSize;
  const size_t first = Below(zone.size / unit);
  const size_t count = Percent(60) ? 1 : 1 + Below(zone.size / unit - first);
  return {zone.begin + first * unit, count * unit};
}

Range Generator::PresentRange() {
  const std::vector<Mapping>& mappings = model_->table().mappings;
  return mappings.empty() ? AnyRange() : PartOf(Pick(mappings).range);
}

Range Generator::HandedOutRange() {
  std::vector<Range> ranges;
  for (const Mapping& mapping : model_->table().mappings) {
    if (mapping.is_handed_out) ranges.push_back(mapping.range);
  }
  return ranges.empty() ? AnyRange() : PartOf(Pick(ranges));
}

// `range`, or more of the array in which it lies.
Range Generator::Around(Range range) {
  if (Percent(70)) return range;
  for (Range array : arrays_) {
    if (array.Contains(range)) return array;
  }
  return range;
}

// What a clause on `pointer[first:size]` may name.
Range Generator::SectionFrom(size_t target) {
  if (target < kStructs.end()) return StructAround(target);
  for (Range array : arrays_) {
    if (array.Contains({target, 1}))
      return PartOf({target, array.end() - target});
  }
  return {target, kFirstArray - target};
}

size_t Generator::AnyPointer() {
  const Table& table = model_->table();
  for (const auto* known : {&table.attachments, &table.remembered}) {
    if (!known->empty() && Percent(30)) return Pick(*known).pointer;
  }
  size_t pointer = Pick(AllPointers());
  if (Percent(10)) return pointer;
  for (int tries = 0; tries < 8 && !model_->memory().Target(pointer); ++tries) {
    pointer = Pick(AllPointers());
  }
  return pointer;
}

// ---- Operations -------------------------------------------------------------

std::optional<Operation> Generator::Propose() {
  Operation operation = {.kind = Pick(kinds_),
                         .salt = static_cast<uint8_t>(Random())};
  operation.interface =
      OneOf({Interface::kRoutine, Interface::kGcc, Interface::kGcc,
             Interface::kAccx, Interface::kFacts, Interface::kFacts});
  if (Percent(async_percent_))
    operation.queue = static_cast<int>(Below(queue_count_));
  bool is_made = true;
  if (operation.kind <= Kind::kUpdate) {
    is_made = MakeDirective(operation);
  } else if (operation.kind == Kind::kMix) {
    MakeMix(operation);
  } else if (operation.kind == Kind::kSum) {
    MakeSum(operation);
  } else if (operation.kind < Kind::kSum) {
    is_made = MakeFollow(operation);
  } else if (operation.kind >= Kind::kMemcpyToDevice) {
    MakeCopy(operation);
  } else {
    MakeHostCall(operation);
  }
  return is_made ? std::optional(std::move(operation)) : std::nullopt;
}

bool Generator::MakeDirective(Operation& operation) {
  using enum Action;
  const auto& regions = model_->table().regions;
  switch (operation.kind) {
    case Kind::kBeginRegion:
      if (operation.interface <= Interface::kGcc) {
        operation.interface = Interface::kGcc;
        operation.queue = kSync;
      }
      AddDataClauses(operation,
                     {kCopy, kCopy, kCopy, kCopyin, kCopyin, kCopyout, kCreate,
                      kPresent, kNoCreate, kAttach});
      return regions.size() < kDeepestNesting;
    case Kind::kEndRegion:
      if (regions.empty()) return false;
      operation.interface = regions.back()->interface;
      operation.queue = regions.back()->queue;
      return true;
    case Kind::kEnter:
      // acc_copyin and acc_create return a device address.
      if (operation.interface == Interface::kRoutine && !hands_out_ &&
          operation.queue == kSync) {
        operation.interface = Interface::kGcc;
      }
      AddDataClauses(operation, {kCopyin, kCopyin, kCopyin, kCreate, kAttach});
      break;
    case Kind::kExit:
      operation.finalize = Percent(35);
      AddDataClauses(operation,
                     {kCopyout, kCopyout, kCopyout, kDelete, kDelete, kDetach});
      break;
    default:
      AddUpdateClauses(operation);
  }
  if (IsCompiled(operation.interface) && Percent(10)) {
    operation.awaited = Below(queue_count_);
  }
  return true;
}

void Generator::MakeHostCall(Operation& operation) {
  const int queue = std::exchange(operation.queue, kSync);
  switch (operation.kind) {
    case Kind::kSetPointer:
      operation.to = Pick(AllPointers());
      operation.from = OneOf({StructAround(Below(kStructs.size)), Pick(arrays_),
                              Pick(arrays_), PresentRange()})
                           .begin;
      // As when a C++ object is moved.
      if (const auto target = model_->memory().Target(AnyPointer());
          target && Percent(15)) {
        operation.from = *target;
      }
      operation.size = Percent(90) ? kPointerSize : 0;
      return;
    case Kind::kFree: {
      const Range block = OneOf(
          {StructAround(Below(kStructs.size)), kPointerArray, Pick(arrays_)});
      return SetOperands(operation, block, block);
    }
    case Kind::kWait:
      if (Percent(60)) operation.queue = queue;
      [[fallthrough]];
    case Kind::kPoll:
      operation.awaited = Below(queue_count_);
      return;
    case Kind::kWaitAll:
      operation.queue = queue;
      return;
    default:
      const bool is_new = operation.kind == Kind::kMapData || Percent(30);
      Range range = is_new ? AnyRange() : PresentRange();
      if (operation.kind == Kind::kUnmapData) range = HandedOutRange();
      if (operation.kind == Kind::kHandOut && Percent(70))
        range = PointerAt(AnyPointer());
      SetOperands(operation, range, range);
  }
}

// Another library at once reads what the last directive named, if possible
// through an attached pointer.
std::optional<Operation> Generator::ReadBehindLast() {
  if (!last_ || last_->kind > Kind::kUpdate || last_->clauses.empty())
    return std::nullopt;
  const Range range = Pick(last_->clauses).range;
  const Mapping* mapping = model_->table().Outermost(range);
  if (range.size == 0 || mapping == nullptr) return std::nullopt;
  Operation operation = {.kind = Kind::kForeignRead};
  for (const Attachment& attachment : model_->table().Links()) {
    if (attachment.target == mapping->id) operation.path = {attachment.pointer};
  }
  SetOperands(operation, AnyRange(), range);
  return operation;
}

// The last directive again, a little further on, as in a loop over rows.
std::optional<Operation> Generator::RepeatShifted() {
  if (!last_ || last_->clauses.size() != 1) return std::nullopt;
  Operation operation = *last_;
  Clause& clause = operation.clauses.front();
  if (operation.kind > Kind::kUpdate || operation.kind == Kind::kBeginRegion) {
    return Percent(20) && operation.kind != Kind::kBeginRegion ? last_
                                                               : std::nullopt;
  }
  if (shift_ == 0 || shift_ > 4 * clause.range.size || Percent(5)) {
    shift_ = Below(3 * clause.range.size + 1);
  }
  clause.range.begin += shift_;
  const bool stays_in_arrays =
      last_->clauses.front().range.begin >= kFirstArray &&
      clause.range.end() <= arena_size();
  return stays_in_arrays ? std::optional(operation) : std::nullopt;
}

}  // namespace libacc::model
