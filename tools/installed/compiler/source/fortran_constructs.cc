#include "tools/installed/compiler/source/fortran_constructs.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "runtime/base/status.h"
#include "tools/installed/compiler/source/do_concurrent.h"
#include "tools/installed/compiler/source/loop_nest.h"
#include "tools/installed/compiler/source/openmp_disguise.h"

namespace libacc::source {
namespace {

using Kind = Directive::Kind;

class ConstructRewriter {
 public:
  ConstructRewriter(FortranContext& context, BareConcurrent bare)
      : context_(context), statements_(context.statements), bare_(bare) {}

  absl::Status Run() {
    for (size_t i = 0; i < statements_.size(); ++i) {
      if (statements_[i].follows_openmp_directive && !IsInRoutine(i)) {
        scopes_with_openmp_.insert(context_.structure.scope_of[i]);
      }
    }
    for (size_t i = 0; i < statements_.size(); ++i) {
      std::erase_if(open_loops_,
                    [&](const OpenLoop& loop) { return loop.last < i; });
      Statement& statement = statements_[i];
      if (statement.Is(Kind::kRoutine) || statement.Is(Kind::kDeclare))
        continue;
      if (statement.directive) {
        RETURN_IF_ERROR(RewriteDirective(i));
      } else if (const DoLoop* loop = LoopAt(i); loop != nullptr) {
        RETURN_IF_ERROR(RewriteLoop(i, *loop));
      }
    }
    return absl::OkStatus();
  }

 private:
  // A loop that has a directive.
  struct OpenLoop {
    size_t first;
    size_t last;
    Level finest_level;
    std::vector<std::string> indices;
  };

  const DoLoop* LoopAt(size_t index) const {
    const auto found = context_.structure.loops.find(index);
    return found == context_.structure.loops.end() ||
                   found->second.last == kNone
               ? nullptr
               : &found->second;
  }

  bool IsInRoutine(size_t index) const {
    return context_.routines.contains(context_.structure.scope_of[index]);
  }

  // GCC refuses a loop construct in what is at most an implicit routine. A
  // separate module procedure may have its directive in another source.
  bool IsOrphaned(size_t index) const {
    return !open_construct_ && open_loops_.empty() && !IsInRoutine(index) &&
           !context_.ScopeOf(index).is_separate;
  }

  // Whether the loop has an index, and nothing in it that may leave it.
  bool IsCounted(size_t first) const {
    const DoLoop* const loop = LoopAt(first);
    if (loop == nullptr || !loop->concurrent.empty()) return true;
    const auto may_leave = [](const Statement& statement) {
      std::string_view code = statement.code;
      if (absl::ConsumePrefix(&code, "if"))
        TakeParentheses(code, Language::kFortran);
      return code != "cycle" && code.find('=') == kNone &&
             (code.starts_with("exit") || code.starts_with("cycle") ||
              code.starts_with("goto") || code.starts_with("return"));
    };
    return !loop->index.empty() &&
           std::none_of(statements_.begin() + first,
                        statements_.begin() + loop->last + 1, may_leave);
  }

  bool IsUncountedSeq(const Directive& directive, size_t first) const {
    return directive.Find("seq") != nullptr && !IsCounted(first);
  }

  // gfortran takes no directive there. A pure routine is sequential, and all
  // that it can reach is on the device already.
  absl::Status DropFromPure(const Statement& statement) const {
    const Directive& directive = *statement.directive;
    if (IsOneOf(directive.name(), "loop data cache")) return absl::OkStatus();
    return statement.position.Error(
        absl::StrCat("gfortran takes no '", directive.name(),
                     "' directive in a pure procedure; remove PURE, or write "
                     "IMPURE ELEMENTAL"));
  }

  absl::Status RewriteDirective(size_t index) {
    Statement& statement = statements_[index];
    Directive directive = *statement.directive;
    NewStatements& output = statement.replacement.emplace();
    if (context_.ScopeOf(index).is_pure) return DropFromPure(statement);
    if (directive.kind == Kind::kData && IsInRoutine(index)) {
      return absl::OkStatus();
    }
    if (directive.kind == Kind::kLoop &&
        (IsOrphaned(index) ||
         (IsUncountedSeq(directive, index + 1) && IsPlainSeq(directive)))) {
      return absl::OkStatus();
    }
    if (directive.is_end && (directive.is_compute() || directive.has_loop())) {
      // A construct with a loop ends with that, whatever follows.
      if (!directive.is_compute() || !open_construct_ || !open_loops_.empty()) {
        return absl::OkStatus();
      }
      directive = {*std::exchange(open_construct_, {}), false, true};
    } else if (directive.has_loop()) {
      return RewriteLoopConstruct(directive, index, index + 1, output);
    } else if (directive.is_compute()) {
      open_construct_ = directive.kind;
    }
    return Write(directive, index, output);
  }

  absl::Status Write(const Directive& directive, size_t index,
                     NewStatements& output) {
    if (NeedsMarker(directive)) {
      ASSIGN_OR_RETURN(const NewStatements marker,
                       context_.WriteMarker(directive, index));
      Append(output, marker);
    }
    const Position& position = statements_[index].position;
    if (NeedsDisguise(index)) {
      for (const std::string& text : DisguiseAsOpenMp(directive)) {
        output.push_back({text, position});
      }
    } else if (const std::string text = RemainderForGcc(directive);
               !text.empty()) {
      output.push_back({"!$acc " + text, position});
    }
    return absl::OkStatus();
  }

  // A disguise does no harm where the two kinds of construct do not nest.
  bool NeedsDisguise(size_t index) const {
    return scopes_with_openmp_.contains(context_.structure.scope_of[index]);
  }

  void FindInnerLoops(size_t first, LoopNest& nest) const {
    bool is_tight = true;
    for (const DoLoop* loop = LoopAt(first); loop != nullptr;) {
      nest.indices.push_back(loop->index);
      if (is_tight) ++nest.tight_depth;
      size_t next = first + 1;
      while (next < loop->last && LoopAt(next) == nullptr) ++next;
      const DoLoop* inner = next < loop->last ? LoopAt(next) : nullptr;
      const std::string& ending = statements_[loop->last].code;
      is_tight &= inner != nullptr && next == first + 1 &&
                  (inner->last == loop->last ||
                   (inner->last + 1 == loop->last &&
                    (ending.starts_with("enddo") || ending == "continue")));
      first = next;
      loop = inner;
    }
  }

  // Replaces the `do concurrent` at `first`, whose label has to precede all.
  void Install(const ConcurrentNest& nest, size_t first,
               NewStatements& output) {
    Statement& statement = statements_[first];
    if (statement.label != 0) {
      output.push_back(
          {statement.LabelPrefix() + "continue", statement.position});
    }
    Append(output, nest.opening);
    statement.replacement = nest.loops;
    NewStatements& after = statements_[LoopAt(first)->last].after;
    after.insert(after.begin(), nest.closing.begin(), nest.closing.end());
  }

  // Returns the index of the new loop.
  std::string EncloseInOneIteration(size_t first, NewStatements& output) {
    const Position position = Generated(statements_[first].position);
    std::string index = absl::StrCat("accx_once", first);
    Append(output, {{"block", position}, {"integer " + index, position}});
    statements_[first].before.push_back({"do " + index + " = 1, 1", position});
    NewStatements& after = statements_[LoopAt(first)->last].after;
    after.insert(after.begin(),
                 {{"end do", position}, {"end block", position}});
    return index;
  }

  // `directive` stands at `index`, or is implied there, and its loop at
  // `first`.
  absl::Status RewriteLoopConstruct(Directive directive, size_t index,
                                    size_t first, NewStatements& output) {
    const DoLoop* loop = LoopAt(first);
    if (loop == nullptr) {
      return statements_[index].position.Error(absl::StrCat(
          "a DO loop must follow '", directive.name(), "', and be ended"));
    }
    LoopNest nest;
    for (const OpenLoop& outer : open_loops_) {
      nest.finest_outer_level =
          std::max(nest.finest_outer_level, outer.finest_level);
      nest.outer_indices.insert(nest.outer_indices.end(), outer.indices.begin(),
                                outer.indices.end());
    }
    std::vector<std::string> own_indices = {loop->index};
    if (IsUncountedSeq(directive, first)) {
      directive.Remove("collapse tile");
      own_indices.push_back(EncloseInOneIteration(first, output));
    } else if (loop->concurrent.empty()) {
      FindInnerLoops(first, nest);
    } else {
      ASSIGN_OR_RETURN(own_indices, Unfold(directive, first, output));
      nest.indices = own_indices;
    }
    if (directive.is_combined && NeedsDisguise(index)) {
      // It follows the END DO of each index that has been given a loop here.
      Statement& last = statements_[loop->last];
      last.after.insert(
          last.after.begin() + own_indices.size() - 1,
          {DisguiseAsOpenMp({directive.kind, false, true})[0], last.position});
    }
    context_.warnings += FitToNest(directive, nest, statements_[index].position,
                                   Language::kFortran);
    open_loops_.push_back(
        {first, loop->last, FinestLevel(directive), own_indices});
    return Write(directive, index, output);
  }

  // Makes the directive cover every index of its `do concurrent`, and returns
  // those.
  absl::StatusOr<std::vector<std::string>> Unfold(Directive& directive,
                                                  size_t first,
                                                  NewStatements& output) {
    ASSIGN_OR_RETURN(const ConcurrentNest nest,
                     MakeNest(context_, first, IndexOrder::kContiguousInnermost,
                              /*has_directive=*/true));
    Install(nest, first, output);
    directive.Remove("collapse tile");
    if (nest.indices.size() > 1) {
      directive.clauses.push_back(
          {"collapse", absl::StrCat(nest.indices.size())});
    }
    if (directive.Find("seq auto independent") == nullptr) {
      directive.clauses.push_back({"independent"});
    }
    directive.clauses.insert(directive.clauses.end(), nest.locality.begin(),
                             nest.locality.end());
    return nest.indices;
  }

  bool HoldsDirective(size_t first, const DoLoop& loop,
                      bool (*matches)(const Directive&)) const {
    return std::any_of(statements_.begin() + first,
                       statements_.begin() + loop.last,
                       [&](const Statement& each) {
                         return each.directive && matches(*each.directive);
                       });
  }

  // The directive that a bare `do concurrent` counts as having (2.17.2).
  std::optional<Directive> ImpliedDirective(size_t first,
                                            const DoLoop& loop) const {
    const bool has_locality =
        EndOfBrackets(loop.concurrent, 0, Language::kFortran) <
        loop.concurrent.size();
    if (!open_loops_.empty() || IsInRoutine(first)) {
      if (!has_locality) return std::nullopt;
      return Directive{.kind = Kind::kLoop, .clauses = {{"seq"}}};
    }
    if (open_construct_) return Directive{Kind::kLoop};
    if (bare_ == BareConcurrent::kStaysOnHost ||
        HoldsDirective(first, loop, [](const Directive& each) {
          return !IsOneOf(each.name(), "loop atomic cache");
        })) {
      return std::nullopt;
    }
    return Directive{.kind = Kind::kParallel, .is_combined = true};
  }

  absl::Status RewriteLoop(size_t first, const DoLoop& loop) {
    if (loop.concurrent.empty() || context_.ScopeOf(first).is_pure ||
        (!open_loops_.empty() && open_loops_.back().first == first)) {
      return absl::OkStatus();
    }
    NewStatements& output = statements_[first].before;
    if (const auto directive = ImpliedDirective(first, loop)) {
      return RewriteLoopConstruct(*directive, first, first, output);
    }
    // A marker is an impure call, which `do concurrent` can't hold.
    if (HoldsDirective(first, loop, NeedsMarker)) {
      ASSIGN_OR_RETURN(const ConcurrentNest nest,
                       MakeNest(context_, first, IndexOrder::kAsWritten,
                                /*has_directive=*/false));
      Install(nest, first, output);
    }
    return absl::OkStatus();
  }

  FortranContext& context_;
  std::vector<Statement>& statements_;
  const BareConcurrent bare_;
  std::optional<Kind> open_construct_;  // A compute construct with no loop.
  std::vector<OpenLoop> open_loops_;
  std::set<size_t> scopes_with_openmp_;
};

}  // namespace

absl::Status RewriteConstructs(FortranContext& context, BareConcurrent bare) {
  return ConstructRewriter(context, bare).Run();
}

}  // namespace libacc::source
