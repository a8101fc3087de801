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
                                             {Kind::kSetPointer, 3},
                                             {Kind::kWait, 3},
                                             {Kind::kWaitAll, 1},
                                             {Kind::kPoll, 1},
                                             {Kind::kHandOut, 1},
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

constexpr size_t kMostElements = 20'000;
constexpr size_t kDeepestNesting = 6;

}  // namespace

Generator::Generator(uint64_t seed, size_t largest_array) : state_(seed) {
  state_ = Random();
  size_t scale = 0;
  for (size_t ticket = Below(2000); const auto& [size, share] : kScales) {
    scale = std::min(size, largest_array);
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
  queue_count_ = 1 + int(Below(kQueueCount));
  hands_out_ = Percent(35);
  for (const auto& [kind, weight] : kWeights) {
    const bool is_needed = kind == Kind::kEnter || kind == Kind::kFill;
    if (kind >= Kind::kHandOut && !hands_out_) continue;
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
    std::optional<Operation> operation =
        Percent(repeat_percent_) ? RepeatShifted() : Propose();
    if (operation && CanBeWritten(*operation) && model.Accept(*operation)) {
      last_ = operation;
      return *std::move(operation);
    }
    // Now and then a race would refuse everything that the habits allow.
    if (Below(200) == 0 && model.Accept({.kind = Kind::kWaitAll})) {
      return {.kind = Kind::kWaitAll};
    }
  }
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
  const std::vector<Attachment>& attached = model_->table().attachments;
  if (!attached.empty() && Percent(40)) return Pick(attached).pointer;
  size_t pointer = Pick(AllPointers());
  for (int tries = 0; tries < 8 && !model_->memory().Target(pointer); ++tries) {
    pointer = Pick(AllPointers());
  }
  return pointer;
}

// ---- Operations -------------------------------------------------------------

std::optional<Operation> Generator::Propose() {
  Operation operation = {.kind = Pick(kinds_), .salt = uint8_t(Random())};
  operation.interface = OneOf({Interface::kRoutine, Interface::kGcc,
                               Interface::kGcc, Interface::kAccx});
  const int queue = Percent(async_percent_) ? int(Below(queue_count_)) : kSync;
  operation.queue = queue;
  const std::vector<Region>& regions = model_->table().regions;
  using enum Action;
  switch (operation.kind) {
    case Kind::kEnter:
      if (operation.interface == Interface::kRoutine && !hands_out_ &&
          queue == kSync) {
        operation.interface = Interface::kGcc;
      }
      AddDataClauses(operation, {kCopyin, kCopyin, kCopyin, kCreate, kAttach});
      break;
    case Kind::kExit:
      operation.finalize = Percent(35);
      AddDataClauses(operation,
                     {kCopyout, kCopyout, kCopyout, kDelete, kDelete, kDetach});
      break;
    case Kind::kBeginRegion:
      if (regions.size() >= kDeepestNesting) return std::nullopt;
      if (operation.interface != Interface::kAccx) {
        operation.interface = Interface::kGcc;
        operation.queue = kSync;
      }
      AddDataClauses(operation,
                     {kCopy, kCopy, kCopy, kCopyin, kCopyin, kCopyout, kCreate,
                      kPresent, kNoCreate, kAttach});
      return operation;
    case Kind::kEndRegion:
      if (regions.empty()) return std::nullopt;
      return Operation{Kind::kEndRegion, regions.back().interface,
                       regions.back().queue};
    case Kind::kUpdate:
      AddUpdateClauses(operation);
      break;
    case Kind::kMix:
      MakeMix(operation);
      return operation;
    case Kind::kFollow:
    case Kind::kFollowSection:
      return MakeFollow(operation) ? std::optional(operation) : std::nullopt;
    case Kind::kSum: {
      const Action action = OneOf({kPresent, kCopyin});
      Range range = action == kPresent ? PresentRange() : AnyRange();
      operation.clauses = {{action, range}};
      // `kernels` runs the loop on one thread.
      if (action == kCopyin) range.size = std::min<size_t>(range.size, 500);
      SetOperands(operation, range, range);
      operation.queue = kSync;
      return operation;
    }
    case Kind::kSetPointer: {
      const Range target = Percent(25)   ? StructAround(Below(kStructs.size))
                           : Percent(70) ? Pick(arrays_)
                                         : PresentRange();
      return Operation{.kind = Kind::kSetPointer,
                       .to = Pick(AllPointers()),
                       .from = target.begin,
                       .size = Percent(95)};
    }
    case Kind::kWait:
    case Kind::kPoll:
      operation.awaited = Below(queue_count_);
      if (operation.kind == Kind::kPoll || Percent(40)) operation.queue = kSync;
      return operation;
    case Kind::kWaitAll:
      return operation;
    case Kind::kFill:
    case Kind::kHandOut:
    case Kind::kMapData: {
      const bool is_new = operation.kind == Kind::kMapData || Percent(30);
      const Range range = is_new ? AnyRange() : PresentRange();
      SetOperands(operation, range, range);
      operation.queue = kSync;
      return operation;
    }
    case Kind::kUnmapData: {
      const Range range = HandedOutRange();
      return Operation{
          .kind = Kind::kUnmapData, .to = range.begin, .size = range.size};
    }
    default:
      MakeCopy(operation);
      return operation;
  }
  if (operation.interface == Interface::kGcc && Percent(10)) {
    operation.awaited = Below(queue_count_);
  }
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

void Generator::AddDataClauses(Operation& operation,
                               std::initializer_list<Action> actions) {
  const bool is_routine = operation.interface == Interface::kRoutine;
  for (size_t left = is_routine ? 1 : OneOf({1, 1, 1, 2, 2, 3, 5}); left > 0;
       --left) {
    operation.clauses.push_back(DataClause(operation, Pick(actions)));
  }
}

Clause Generator::DataClause(const Operation& operation, Action action) {
  Clause clause = {action};
  if (action == Action::kAttach || action == Action::kDetach) {
    clause.pointer = AnyPointer();
    return clause;
  }
  const bool is_exit = operation.kind == Kind::kExit;
  const bool wants_present = is_exit || action == Action::kPresent;
  clause.range = Percent(wants_present ? 85 : 15) ? PresentRange() : AnyRange();
  if (!operation.clauses.empty() && Percent(25)) {
    const Range other = Pick(operation.clauses).range;
    if (other.begin >= kFirstArray && other.size != 0)
      clause.range = PartOf(Around(other));
  } else if (operation.interface != Interface::kRoutine &&
             Percent(struct_percent_)) {
    const size_t pointer = AnyPointer();
    if (const std::optional<size_t> target = model_->memory().Target(pointer)) {
      clause.pointer = pointer;
      clause.range = SectionFrom(*target);
    }
  } else if (operation.interface == Interface::kGcc &&
             Percent(struct_percent_ / 2)) {
    const Range field = Pick(kMemberFields);
    clause.range = {StructAround(Below(kStructs.size)).begin + field.begin,
                    field.size};
    clause.is_member = true;
    return clause;
  }
  if (Percent(2)) clause.range.size = 0;
  clause.is_implicit = operation.interface == Interface::kAccx &&
                       operation.kind == Kind::kBeginRegion && Percent(25);
  return clause;
}

void Generator::AddUpdateClauses(Operation& operation) {
  const Action action = OneOf({Action::kSelf, Action::kDevice});
  const bool is_routine = operation.interface == Interface::kRoutine;
  operation.if_present = !is_routine && Percent(15);
  for (size_t left = is_routine ? 1 : OneOf({1, 1, 1, 2, 4}); left > 0;
       --left) {
    Clause clause = {action,
                     operation.if_present ? AnyRange() : PresentRange()};
    if (operation.interface != Interface::kGcc &&
        Percent(is_routine ? 25 : 70)) {
      Stride(clause);
    }
    operation.clauses.push_back(clause);
  }
}

// Turns the clause's range into elements within it, with gaps.
void Generator::Stride(Clause& clause) {
  const size_t room = clause.range.size;
  const size_t element =
      std::min(room, OneOf<size_t>({1, 2, 4, 8, 16, 1 + Below(1 + room / 8)}));
  clause.range.size = element;
  size_t span = element;
  size_t elements = 1;
  for (size_t rank = 1 + Below(3); rank > 0; --rank) {
    const size_t gap =
        OneOf({size_t{0}, element, Below(span + 1), Below(1 + room / 16)});
    const size_t stride = span + gap;
    const size_t most =
        std::min(1 + (room - span) / stride, kMostElements / elements);
    const size_t count =
        rank == 1 ? most : 1 + Below(std::min<size_t>(most, 40));
    const size_t reach = (count - 1) * stride;
    const bool is_reversed = Percent(15);
    if (is_reversed) clause.range.begin += reach;
    clause.dimensions.insert(
        clause.dimensions.begin(),
        {count, is_reversed ? -ptrdiff_t(stride) : ptrdiff_t(stride)});
    span += reach;
    elements *= count;
  }
}

void Generator::SetOperands(Operation& operation, Range to, Range from) {
  operation.size = std::min(to.size, from.size);
  operation.to = to.begin + Below(to.size - operation.size + 1);
  operation.from = from.begin + Below(from.size - operation.size + 1);
}

void Generator::MakeMix(Operation& operation) {
  using enum Action;
  if (Percent(25)) {
    const Range range = Percent(50) ? PresentRange() : AnyRange();
    operation.clauses = {{kCopy, Around(range)}};
    SetOperands(operation, range, range);
    return;
  }
  const auto [to_action, from_action] =
      OneOf<std::pair<Action, Action>>({{kPresent, kPresent},
                                        {kCopy, kCopy},
                                        {kCopyout, kCopyin},
                                        {kCopyout, kPresent},
                                        {kPresent, kCopyin},
                                        {kNone, kNone}});
  const auto range_for = [&](Action action) {
    return action == kPresent || action == kNone || Percent(20) ? PresentRange()
                                                                : AnyRange();
  };
  Range to = range_for(to_action);
  Range from = Percent(25) ? to : range_for(from_action);
  // Most of a `copyout` should be written, or little would stay defined.
  if (to_action == kCopyout && Percent(90))
    to.size = std::min(to.size, from.size);
  SetOperands(operation, to, from);
  if (to_action == kNone) {
    to = {operation.to, operation.size};
    from = {operation.from, operation.size};
  }
  operation.clauses = {
      {to_action, to},
      {from_action, Percent(80) || to_action == kNone ? from : Around(from)}};
}

bool Generator::MakeFollow(Operation& operation) {
  if (operation.kind == Kind::kFollowSection) {
    const size_t pointer =
        StructAround(Below(kStructs.size)).begin + kPointerFields[0];
    const std::optional<size_t> target = model_->memory().Target(pointer);
    if (!target || *target < kFirstArray) return false;
    const Range range = SectionFrom(*target);
    operation.clauses = {{.range = range, .pointer = pointer}};
    operation.path = {pointer};
    const Range member = {StructAround(pointer).begin + kMemberFields[0].begin,
                          kMemberFields[0].size};
    SetOperands(operation, range, Percent(50) ? range : member);
    return true;
  }
  const std::optional<Range> range = WalkPointers(operation);
  if (!range) return false;
  const size_t pointer = operation.path.front();
  operation.clauses = {
      {OneOf({Action::kPresent, Action::kCopy, Action::kCopyin}),
       pointer < kStructs.end() ? StructAround(pointer) : PointerAt(pointer)}};
  SetOperands(operation, *range, *range);
  return true;
}

// Sets a path of one or two attached pointers, and returns bytes at its end.
std::optional<Range> Generator::WalkPointers(Operation& operation) {
  const Table& table = model_->table();
  if (table.attachments.empty()) return std::nullopt;
  Attachment last = Pick(table.attachments);
  operation.path = {last.pointer};
  for (const Attachment& next : table.attachments) {
    if (last.value < kStructs.end() &&
        StructAround(last.value).Contains(PointerAt(next.pointer)) &&
        next.pointer >= last.value) {
      operation.path.push_back(next.pointer);
      last = next;
      break;
    }
  }
  const Mapping* target = table.FindMapping(last.target);
  return target != nullptr ? std::optional(PartOf(target->range))
                           : std::nullopt;
}

void Generator::MakeCopy(Operation& operation) {
  const Kind kind = operation.kind;
  const bool is_foreign = kind >= Kind::kForeignWrite;
  Range device = HandedOutRange();
  if (is_foreign) {
    operation.queue = kSync;
    if (Percent(40)) device = WalkPointers(operation).value_or(device);
  }
  if (kind == Kind::kMemcpyToDevice || kind == Kind::kForeignWrite) {
    SetOperands(operation, device, AnyRange());
  } else if (kind == Kind::kMemcpyFromDevice || kind == Kind::kForeignRead) {
    SetOperands(operation, AnyRange(), device);
  } else {
    SetOperands(operation, HandedOutRange(), device);
  }
}

}  // namespace libacc::model
