// The compiler-neutral clause interface of accx.h.

#include <cstring>
#include <optional>

#include "absl/container/fixed_array.h"
#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "include/accx.h"
#include "runtime/base/call_site.h"
#include "runtime/clause/section.h"
#include "runtime/data/update.h"
#include "runtime/gcc/declared_lifetimes.h"
#include "runtime/process/directives.h"
#include "runtime/process/error.h"

namespace libacc {
namespace {

[[noreturn]] void Refuse(const accx_clause& clause, std::string_view why,
                         acc_error_t code = acc_error_invalid_argument) {
  Fail(code, absl::InvalidArgumentError(absl::StrCat(
                 "the clause on ",
                 clause.name != nullptr ? clause.name
                                        : ToString(HostAddress(clause.data)),
                 " ", why)));
}

absl::Span<const accx_clause> ClausesOf(const accx_directive* directive) {
  if (directive == nullptr ||
      (directive->clauses == nullptr && directive->clause_count > 0)) {
    Fail(acc_error_invalid_null_pointer,
         absl::InvalidArgumentError("the directive or its clauses are null"));
  }
  return {directive->clauses, directive->clause_count};
}

// C may put any int there, which C++ must not load as the enumeration.
int RawAction(const accx_clause& clause) {
  int action = 0;
  static_assert(sizeof action == sizeof clause.action);
  std::memcpy(&action, &clause.action, sizeof action);
  return action;
}

Shape ShapeOf(const accx_clause& clause) {
  if (clause.rank < 0 || clause.rank > kMaxRank ||
      (clause.rank > 0 && clause.dimensions == nullptr)) {
    Refuse(clause, absl::StrCat("has rank ", clause.rank,
                                ": it needs 0 to 15, and as many dimensions"));
  }
  Shape shape = {clause.data != nullptr ? clause.element_size : 0};
  for (const auto& [count, stride] :
       absl::MakeSpan(clause.dimensions, clause.rank)) {
    shape.dimensions.push_back({count, stride, stride});
  }
  return shape;
}

// The clauses of a directive that maps or unmaps data.
class MappingClauses {
 public:
  enum class Purpose { kEnter, kExit };

  MappingClauses(const accx_directive* directive, Purpose purpose) {
    for (const accx_clause& clause : ClausesOf(directive)) {
      const std::optional<Action> action = ActionOf(clause, purpose);
      if (action.has_value()) AddData(clause, *action);
      if (clause.pointer != nullptr) AddPointer(clause);
    }
  }

  Directive directive(QueueId queue) const { return {data_, pointers_, queue}; }

 private:
  // Nothing for attach and detach.
  static std::optional<Action> ActionOf(const accx_clause& clause,
                                        Purpose purpose) {
    const bool is_exit = purpose == Purpose::kExit;
    switch (RawAction(clause)) {
      case accx_copy:
        return Action::kCopy;
      case accx_copyin:
        return Action::kCopyIn;
      case accx_copyout:
        return Action::kCopyOut;
      case accx_create:
        return Action::kCreate;
      case accx_present:
        return Action::kPresent;
      case accx_no_create:
        return Action::kNoCreate;
      case accx_delete:
        if (is_exit) return Action::kDelete;
        break;
      case accx_attach:
        if (!is_exit) return std::nullopt;
        break;
      case accx_detach:
        if (is_exit) return std::nullopt;
        break;
      default:
        break;
    }
    Refuse(clause, "has an action that this directive does not take");
  }

  void AddData(const accx_clause& clause, Action action) {
    const Section section =
        OrFail(MakeSection(HostAddress(clause.data), ShapeOf(clause)));
    if (section.hull.empty()) return;
    if (section.elements.has_value()) {
      Refuse(clause, "names elements with gaps, which only an update may do",
             acc_error_invalid_data_section);
    }
    data_.push_back({.range = section.hull,
                     .action = action,
                     .implicit = (clause.flags & accx_implicit) != 0,
                     .finalize = (clause.flags & accx_finalize) != 0,
                     .name = InternName(clause.name)});
  }

  void AddPointer(const accx_clause& clause) {
    const HostRange pointer = NamedRange(clause.pointer, sizeof(void*));
    pointers_.push_back(
        {.pointer = pointer,
         .bias = clause.data != nullptr
                     ? HostAddress(clause.data) - LoadPointer(pointer.begin)
                     : 0,
         .finalize = (clause.flags & accx_finalize) != 0,
         .section = HostAddress(clause.data)});
  }

  absl::InlinedVector<DataClause, 8> data_;
  absl::InlinedVector<PointerClause, 4> pointers_;
};

UpdateClause UpdateClauseOf(const accx_clause& clause, const Shape& shape) {
  if (RawAction(clause) != accx_self && RawAction(clause) != accx_device) {
    Refuse(clause, "is in an update, so it needs accx_self or accx_device");
  }
  UpdateClause update = OrFail(SectionClause(
      HostAddress(clause.data), shape,
      clause.action == accx_self ? Direction::kToHost : Direction::kToDevice));
  if ((clause.flags & accx_if_present) != 0) {
    update.presence = UpdateClause::Presence::kOptional;
  }
  update.name = clause.name;
  return update;
}

// A directive that brings its position is known by that, not by its caller's.
CallSite SiteOf(const Caller& plain, const accx_directive* directive,
                const void* return_address) {
  if (directive == nullptr || directive->file == nullptr) {
    return {&plain, return_address};
  }
  return {InternCaller(plain.name, directive->file, directive->line),
          return_address};
}

using Purpose = MappingClauses::Purpose;

}  // namespace

#define LIBACC_DIRECTIVE_ENTRY_POINT(name, directive) \
  static constexpr Caller kCaller{name};              \
  const CallScope scope(SiteOf(kCaller, directive, __builtin_return_address(0)))

extern "C" {

void accx_enter_data(const accx_directive* directive) {
  LIBACC_DIRECTIVE_ENTRY_POINT("enter data", directive);
  ThreadState& thread = gcc::BeginDirective();
  const MappingClauses clauses(directive, Purpose::kEnter);
  Perform(thread, {Operation::kEnterData,
                   clauses.directive(thread.Queue(directive->async))});
}

void accx_exit_data(const accx_directive* directive) {
  LIBACC_DIRECTIVE_ENTRY_POINT("exit data", directive);
  ThreadState& thread = ThreadState::Get();
  const MappingClauses clauses(directive, Purpose::kExit);
  Perform(thread, {Operation::kExitData,
                   clauses.directive(thread.Queue(directive->async))});
}

void accx_update(const accx_directive* directive) {
  LIBACC_DIRECTIVE_ENTRY_POINT("update", directive);
  ThreadState& thread = ThreadState::Get();
  const absl::Span<const accx_clause> clauses = ClausesOf(directive);
  absl::FixedArray<Shape, 8> shapes(clauses.size());
  absl::FixedArray<UpdateClause, 8> updates(clauses.size());
  for (size_t i = 0; i < clauses.size(); ++i) {
    shapes[i] = ShapeOf(clauses[i]);
    updates[i] = UpdateClauseOf(clauses[i], shapes[i]);
  }
  Perform(
      thread,
      {Operation::kUpdate, {.queue = thread.Queue(directive->async)}, updates});
}

void accx_data_begin(const accx_directive* directive) {
  LIBACC_DIRECTIVE_ENTRY_POINT("data", directive);
  ThreadState& thread = ThreadState::Get();
  const MappingClauses clauses(directive, Purpose::kEnter);
  Perform(thread, {Operation::kBeginRegion,
                   clauses.directive(thread.Queue(directive->async))});
}

void accx_data_end() {
  LIBACC_ENTRY_POINT("end of data");
  EndRegion(ThreadState::Get());
}

}  // extern "C"
}  // namespace libacc
