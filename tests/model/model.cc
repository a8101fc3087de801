#include "tests/model/model.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tests/model/rules.h"
#include "tests/model/step.h"

namespace libacc::model {
namespace {

// Turns one operation into steps, and changes the table. As in Rules, false is
// a refusal.
class Planner {
 public:
  Planner(const Operation& operation, Table& table, const Memory& memory,
          Steps& steps)
      : operation_(operation),
        to_{operation.to, operation.size},
        from_{operation.from, operation.size},
        table_(table),
        memory_(memory),
        steps_(steps),
        rules_(table, memory, steps) {}

  bool Plan() {
    if (LooksLikeSectionToGcc()) return false;
    switch (operation_.kind) {
      case Kind::kEnter:
        return Enter();
      case Kind::kExit:
        return rules_.ExitData(operation_);
      case Kind::kBeginRegion:
        return rules_.BeginRegion(operation_);
      case Kind::kEndRegion:
        return !table_.regions.empty() &&
               table_.regions.back()->interface == operation_.interface &&
               table_.regions.back()->queue == operation_.queue &&
               rules_.EndRegion();
      case Kind::kUpdate:
        return rules_.Update(operation_);
      case Kind::kMix:
      case Kind::kFollow:
      case Kind::kFollowSection:
      case Kind::kSum:
        return BeginKernel() && RunKernel() && rules_.EndRegion();
      case Kind::kFill:
        steps_.push_back({Step::kFill, OnHost(to_.begin), {}, to_.size, false});
        return true;
      case Kind::kFree:
        return Free();
      case Kind::kSetPointer:
        steps_.push_back(
            {Step::kUndefine, OnHost(to_.begin), {}, kPointerSize, false});
        return true;
      case Kind::kWait:
      case Kind::kWaitAll:
      case Kind::kPoll:
        return true;
      case Kind::kHandOut:
        return HandOut(to_);
      case Kind::kKernelHandsOut:
        // A launch, which waits for the queues. It reads no data.
        steps_.push_back({Step::kMix, OnHost(0), OnHost(0), 0});
        return HandOut(to_);
      case Kind::kMapData:
        return rules_.MapData(to_);
      case Kind::kUnmapData:
        return rules_.UnmapData(to_);
      case Kind::kMemcpyToDevice:
        return Write(Step::kTransfer, Reach(to_), OnHost(from_.begin));
      case Kind::kMemcpyFromDevice:
        return Write(Step::kTransfer, OnHost(to_.begin), Reach(from_));
      case Kind::kMemcpyDevice:
        return !to_.Overlaps(from_) &&
               Write(Step::kTransfer, Reach(to_), Reach(from_));
      case Kind::kMixDevicePointers:
        return Mix(Reach(to_), Reach(from_));
      case Kind::kForeignWrite:
        return Write(Step::kTransfer, Reach(to_), OnHost(from_.begin)) &&
               AtOnce();
      case Kind::kForeignRead:
        return Write(Step::kTransfer, OnHost(to_.begin), Reach(from_)) &&
               AtOnce();
    }
    return false;
  }

 private:
  bool Enter() {
    if (!rules_.EnterData(operation_.clauses)) return false;
    const Range range = operation_.clauses.front().range;
    const bool returns_address = operation_.interface == Interface::kRoutine &&
                                 operation_.queue == kSync && range.size != 0;
    return !returns_address || HandOut(range);
  }

  // In GCC's entries, `attach(p)` beside a clause on `p`'s target is the same
  // as a clause on `p[0:n]`.
  bool LooksLikeSectionToGcc() const {
    if (operation_.interface != Interface::kGcc) return false;
    for (const Clause& bare : operation_.clauses) {
      if (NamesData(bare)) continue;
      for (const Clause& other : operation_.clauses) {
        const std::optional<size_t> target = memory_.Target(*bare.pointer);
        const bool is_pointer_entry =
            IsMemberSection(other) && target == other.pointer;
        if (is_pointer_entry ||
            (NamesData(other) && target == other.range.begin)) {
          return true;
        }
      }
    }
    return false;
  }

  // The bytes that the allocator leaves alone keep their values.
  bool Free() {
    const Place place = OnHost(to_.begin);
    const Step::Effect effect =
        operation_.salt % 2 != 0 ? Step::kFill : Step::kPatch;
    steps_.push_back({effect, place, place, to_.size, false});
    return operation_.interface == Interface::kFacts ? rules_.Expire(to_)
                                                     : table_.IsAbsent(to_);
  }

  bool HandOut(Range range) {
    const Mapping* mapping = table_.Outermost(range);
    if (mapping == nullptr || mapping->is_member) return false;
    table_.MappingWith(mapping->id).is_handed_out = true;
    return true;
  }

  bool BeginKernel() {
    Operation region = operation_;
    std::erase_if(region.clauses, [&](const Clause& clause) {
      return clause.action == Action::kNone || NamesWholeOfHeldSection(clause);
    });
    // What is left out of the region has to be present without it.
    for (const Clause& clause : operation_.clauses) {
      const bool is_left_out =
          clause.action == Action::kNone || NamesWholeOfHeldSection(clause);
      if (is_left_out && table_.IsAbsent(clause.range)) return false;
      if (MayBeTakenForPointer(clause)) return false;
    }
    // A parent whose pointer has changed ends what was remembered. It is open
    // whether a kernel's small variable, which may get no mapping, does so too.
    const size_t remembered = table_.remembered.size();
    return rules_.BeginRegion(region) && table_.remembered.size() >= remembered;
  }

  // A kernel may name a whole array of which an open region holds one section.
  bool NamesWholeOfHeldSection(const Clause& clause) const {
    if (operation_.clauses.size() != 1 || clause.action == Action::kPresent ||
        clause.pointer || clause.range.begin < kFirstArray) {
      return false;
    }
    const Mapping* part = nullptr;
    for (const Mapping& mapping : table_.mappings) {
      if (!mapping.range.Overlaps(clause.range)) continue;
      if (part != nullptr) return false;
      part = &mapping;
    }
    return part != nullptr && part->structured != 0 &&
           part->range != clause.range && clause.range.Contains(part->range);
  }

  bool MayBeTakenForPointer(const Clause& clause) const {
    return clause.action == Action::kCopyin &&
           clause.range.size == kPointerSize && table_.IsAbsent(clause.range) &&
           (!memory_.IsDefinedOnHost(clause.range) ||
            memory_.Target(clause.range.begin));
  }

  bool RunKernel() {
    const Clause& first = operation_.clauses.front();
    switch (operation_.kind) {
      case Kind::kMix:
        return Mix(rules_.OnDevice(to_), rules_.OnDevice(from_));
      case Kind::kSum:
        steps_.push_back({Step::kSum, {}, rules_.OnDevice(from_), from_.size});
        return steps_.back().from.has_value();
      case Kind::kFollowSection:
        return RunOnSection(*first.pointer);
      default:
        const std::optional<Place> place = Follow(to_, Step{});
        return Mix(place, place);
    }
  }

  // If the struct is absent, the kernel sees the members that are present, and
  // otherwise the host's bytes.
  bool RunOnSection(size_t pointer) {
    const Range whole = StructAround(pointer);
    std::optional<Place> from = rules_.OnDevice(from_);
    if (const Mapping* parent = table_.Outermost(whole)) {
      // Inside its data regions, plain GCC's call for a pointer into an array
      // may fit a section that starts above it, and libacc then stops.
      const auto is_gccs = [](const auto& region) {
        return region->interface == Interface::kGcc;
      };
      const std::span outer(table_.regions.begin(), table_.regions.end() - 1);
      return (parent->range.begin == whole.begin ||
              std::ranges::none_of(outer, is_gccs)) &&
             Mix(Follow(to_, Step{}), from);
    }
    rules_.MayMove(whole);
    steps_.push_back({.from = OnHost(0), .size = kFirstArray});
    return Mix(rules_.OnDevice(to_), from.value_or(OnHost(from_.begin)));
  }

  // The device's copy of `range`, if the path's pointers lead there.
  std::optional<Place> Follow(Range range, Step read) {
    const std::vector<size_t>& path = operation_.path;
    for (size_t i = 0; i < path.size(); ++i) {
      const std::optional<Attachment> attachment = table_.FindLink(path[i]);
      const Range next = i + 1 < path.size() ? PointerAt(path[i + 1]) : range;
      const Mapping* target = table_.Outermost(next);
      read.from = rules_.OnDevice(PointerAt(path[i]));
      read.size = kPointerSize;
      if (!attachment || !read.from || target == nullptr ||
          target->id != attachment->target ||
          memory_.Target(path[i]) != attachment->value) {
        return std::nullopt;
      }
      steps_.push_back(read);
      // The program works out its offsets from the host's pointer.
      steps_.push_back(
          {.from = OnHost(path[i]), .size = kPointerSize, .is_queued = false});
    }
    return rules_.OnDevice(range);
  }

  // As Follow, from an address that the program holds.
  std::optional<Place> Reach(Range range) {
    const Mapping* start = table_.Outermost(
        operation_.path.empty() ? range : PointerAt(operation_.path.front()));
    if (start == nullptr || !start->is_handed_out) return std::nullopt;
    return Follow(range, {.is_queued = false});
  }

  bool Mix(std::optional<Place> to, std::optional<Place> from) {
    return (to_ == from_ || !to_.Overlaps(from_)) &&
           Write(Step::kMix, to, from);
  }

  bool Write(Step::Effect effect, std::optional<Place> to,
             std::optional<Place> from) {
    steps_.push_back({effect, to, from, operation_.size});
    const auto is_written = [&](size_t pointer) {
      return PointerAt(pointer).Overlaps(to_);
    };
    return to && from && std::ranges::none_of(operation_.path, is_written) &&
           (to->on_host() || rules_.Overwrite(to_));
  }

  bool AtOnce() {
    steps_.back().is_queued = false;
    return true;
  }

  const Operation& operation_;
  const Range to_;
  const Range from_;
  Table& table_;
  const Memory& memory_;
  Steps& steps_;
  Rules rules_;
};

Operation Directive(Kind kind, Clause clause) {
  return {.kind = kind,
          .clauses = {std::move(clause)},
          .finalize = kind == Kind::kExit};
}

}  // namespace

bool Model::Accept(const Operation& operation) {
  Table& table = next_table_ = table_;
  Steps& steps = steps_;
  steps.clear();
  if (!Planner(operation, table, memory_, steps).Plan()) return false;

  Timeline& timeline = next_timeline_ = timeline_;
  if (operation.awaited) timeline.Wait(operation.queue, *operation.awaited);
  if (operation.kind == Kind::kWaitAll) timeline.WaitAll(operation.queue);
  if (!timeline.Add(operation.queue, steps)) return false;

  std::swap(table_, table);
  std::swap(timeline_, timeline);
  sum_.reset();
  for (const Step& step : steps) {
    if (const auto sum = memory_.Run(step, operation.salt)) sum_ = sum;
  }
  if (operation.kind == Kind::kSetPointer) {
    memory_.SetPointer(operation.to, operation.size != 0
                                         ? std::optional(operation.from)
                                         : std::nullopt);
  }
  return true;
}

std::optional<Operation> Model::NextCleanUp() {
  if (!timeline_.IsIdle()) return Operation{.kind = Kind::kWaitAll};
  for (size_t pointer : AllPointers()) {
    if (!memory_.IsDefinedOnHost(PointerAt(pointer))) {
      return Operation{.kind = Kind::kSetPointer, .to = pointer};
    }
  }
  if (table_.mappings.empty() && table_.regions.empty()) return std::nullopt;
  if (!std::exchange(has_shown_device_, true)) {
    Operation update = {.kind = Kind::kUpdate};
    for (const Mapping& mapping : table_.mappings) {
      update.clauses.push_back({Action::kSelf, mapping.range});
    }
    return update;
  }
  if (!table_.regions.empty()) {
    const Region& region = *table_.regions.back();
    return Operation{Kind::kEndRegion, region.interface, region.queue};
  }
  const Mapping& mapping = *table_.Innermost(table_.mappings.back().range);
  if (mapping.is_users) {
    return Operation{.kind = Kind::kUnmapData,
                     .to = mapping.range.begin,
                     .size = mapping.range.size};
  }
  return Directive(Kind::kExit, {Action::kDelete, mapping.range});
}

}  // namespace libacc::model
