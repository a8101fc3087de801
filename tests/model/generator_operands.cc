// The part of Generator that fills in an operation's clauses and operands.

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <utility>

#include "tests/model/generator.h"

namespace libacc::model {
namespace {

constexpr size_t kMostElements = 20'000;

}  // namespace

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
  } else if (IsCompiled(operation.interface) && Percent(struct_percent_ / 2)) {
    const Range field = Pick(kMemberFields);
    clause.range = {StructAround(Below(kStructs.size)).begin + field.begin,
                    field.size};
    clause.is_member = true;
    return clause;
  }
  if (Percent(2)) clause.range.size = 0;
  const bool is_facts = operation.interface == Interface::kFacts;
  const bool may_be_implicit =
      operation.interface == Interface::kAccx || (is_facts && !clause.pointer);
  clause.is_implicit =
      may_be_implicit && operation.kind == Kind::kBeginRegion && Percent(25);
  clause.is_zeroed =
      is_facts && !is_exit && !clause.is_implicit &&
      (action == Action::kCreate || action == Action::kCopyout) && Percent(40);
  return clause;
}

void Generator::AddUpdateClauses(Operation& operation) {
  Action action = OneOf({Action::kSelf, Action::kDevice});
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
    if (Percent(20)) action = OneOf({Action::kSelf, Action::kDevice});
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
        {count, is_reversed ? -static_cast<ptrdiff_t>(stride)
                            : static_cast<ptrdiff_t>(stride)});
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

void Generator::MakeSum(Operation& operation) {
  const Action action = OneOf({Action::kPresent, Action::kCopyin});
  Range range = action == Action::kPresent ? PresentRange() : AnyRange();
  operation.clauses = {{action, range}};
  // `kernels` runs the loop on one thread.
  if (action == Action::kCopyin) range.size = std::min<size_t>(range.size, 500);
  SetOperands(operation, range, range);
  operation.queue = kSync;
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

// Sets a path of one or two pointers, and returns bytes at its end.
std::optional<Range> Generator::WalkPointers(Operation& operation) {
  const Table& table = model_->table();
  const std::vector<Attachment> links = table.Links();
  if (links.empty()) return std::nullopt;
  Attachment last = Pick(links);
  operation.path = {last.pointer};
  for (const Attachment& next : links) {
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
