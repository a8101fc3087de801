#include "tools/installed/compiler/plugin/loops/scalars.h"

#include "tools/installed/compiler/plugin/loops/accumulation.h"
#include "tools/installed/compiler/plugin/loops/flow.h"

namespace libacc::plugin {
namespace {

using Kind = Role::Kind;

class RoleFinder {
 public:
  RoleFinder(const Region& region, const Iterations& iterations)
      : region_(region),
        iterations_(iterations),
        outermost_(*iterations.loops[0]),
        effects_(EffectsOf(iterations.code)),
        is_kernels_(TREE_CODE(region.construct()) == OACC_KERNELS),
        is_claimed_(iterations.AreAllClaimed()) {
    changed_ = effects_.escaped;
    for (const auto& [variable, count] : effects_.written)
      changed_.insert(variable);
    for (const Loop* loop : iterations.loops) {
      for (const auto& [variable, code] : loop->reductions) {
        if (loop == &outermost_) changed_.insert(variable);
        named_[variable] = code;
      }
    }
    for (const Loop* loop : iterations.loops) changed_.erase(loop->index);
    for (tree variable : effects_.declared) {
      if (!is_global_var(variable)) changed_.erase(variable);
    }
    old_ = FollowOldValues(iterations.code, changed_);
    live_ = LiveAfter(region.construct(), outermost_.whole, changed_);
    // Gangs can't wait for each other within a launch.
    if (!is_kernels_) {
      needed_at_once_ = LiveWithin(region.construct(), outermost_.whole, live_);
    }
  }

  std::variant<DeclMap<Role>, std::string> Run() const {
    const Decls between = EffectsOf(outermost_.body).declared;
    DeclMap<Role> roles;
    for (tree variable : changed_) {
      std::optional<Role> role = RoleOf(variable);
      if (between.contains(variable) && !is_global_var(variable)) {
        // It belongs to an outer loop's iteration, so it is private or nothing.
        if (!old_.read.contains(variable)) continue;
        role.reset();
      } else if (!role && is_claimed_ && !is_kernels_) {
        role = {Kind::kUntouched};
      }
      if (!role) {
        return Quoted(variable) +
               (old_.read.contains(variable)
                    ? " carries a value from one iteration to the next"
                    : " is used after the loop");
      }
      roles[variable] = *role;
    }
    return roles;
  }

 private:
  std::optional<Role> RoleOf(tree variable) const {
    if (named_.contains(variable)) {
      return Role{Kind::kReduction, named_.at(variable)};
    }
    if (effects_.atomic.contains(variable)) {
      const bool only_updates = !effects_.read.contains(variable) &&
                                !effects_.written.contains(variable);
      if (!is_claimed_ && !(only_updates && is_kernels_)) return std::nullopt;
      return Role{Kind::kUntouched};
    }
    const bool is_live = live_.contains(variable);
    const bool may_leave = iterations_.is_outermost &&
                           !needed_at_once_.contains(variable) &&
                           !POINTER_TYPE_P(TREE_TYPE(variable));
    if (!old_.read.contains(variable)) {
      if (!is_live) return Role{Kind::kPrivate};
      if (may_leave && !old_.kept.contains(variable) &&
          !IsReadAtStart(variable)) {
        return Role{Kind::kLastValue};
      }
    } else if (const auto code = FindAccumulation(variable, iterations_.code)) {
      if (iterations_.is_outermost && (!may_leave || IsReadAtStart(variable) ||
                                       IsPrivateToGang(variable))) {
        return std::nullopt;
      }
      return Role{Kind::kReduction, *code};
    }
    if (may_leave && IsFlag(variable)) return Role{Kind::kUntouched};
    if (!is_claimed_ || !is_kernels_ || FeedsItself(variable))
      return std::nullopt;
    // The program promises that no iteration reads another's value.
    if (!is_live) return Role{Kind::kCopiedIn};
    if (!effects_.written.contains(variable)) return Role{Kind::kUntouched};
    if (!may_leave || IsReadAtStart(variable)) return std::nullopt;
    return Role{Kind::kCopiedOut};
  }

  // One gang might be done before another has computed the bounds.
  bool IsReadAtStart(tree variable) const {
    return EffectsOf(outermost_.Bounds()).Mentions(variable);
  }

  // Then a sum with no clause is valid, and means each gang's own.
  bool IsPrivateToGang(tree variable) const {
    Levels asked = 0;
    for (const Loop* loop : iterations_.loops) asked |= loop->asked;
    return !is_kernels_ &&
           (asked == kGang || region_.effects().declared.contains(variable));
  }

  template <typename Predicate>
  bool AnyAssignment(tree variable, Predicate matches) const {
    return std::ranges::any_of(iterations_.code, [&](tree code) {
      return AnyNode(code, [&](tree node) {
        const bool steps = TREE_CODE(node) >= PREDECREMENT_EXPR &&
                           TREE_CODE(node) <= POSTINCREMENT_EXPR;
        return (steps || TargetOf(node)) && TREE_OPERAND(node, 0) == variable &&
               matches(steps ? node : TREE_OPERAND(node, 1));
      });
    });
  }

  // It is only ever set, and to one constant.
  bool IsFlag(tree variable) const {
    tree constant = NULL_TREE;
    return !effects_.read.contains(variable) &&
           !effects_.escaped.contains(variable) && !IsReadAtStart(variable) &&
           !AnyAssignment(variable, [&](tree value) {
             if (!constant) constant = value;
             return !CONSTANT_CLASS_P(value) ||
                    !operand_equal_p(value, constant);
           });
  }

  // Such as a counter, or the best value so far. Programs do say `independent`
  // of those, and get the right result in order.
  bool FeedsItself(tree variable) const {
    const auto mentions = [&](tree code) {
      return EffectsOf(code).Mentions(variable);
    };
    const auto guards_itself = [&](tree node) {
      return TREE_CODE(node) == COND_EXPR && mentions(COND_EXPR_COND(node)) &&
             EffectsOf(node).written.contains(variable);
    };
    return old_.read.contains(variable) &&
           effects_.written.contains(variable) &&
           (!old_.kept.contains(variable) ||
            AnyAssignment(variable, mentions) ||
            std::ranges::any_of(iterations_.code, [&](tree code) {
              return AnyNode(code, guards_itself);
            }));
  }

  const Region& region_;
  const Iterations& iterations_;
  const Loop& outermost_;
  const Effects effects_;
  const bool is_kernels_;
  const bool is_claimed_;
  Decls changed_;
  DeclMap<tree_code> named_;  // In reduction clauses.
  OldValues old_;
  Decls live_;
  Decls needed_at_once_;
};

}  // namespace

bool Iterations::AreAllClaimed() const {
  return std::ranges::all_of(loops, [](const Loop* loop) {
    return loop->claim == Loop::Claim::kIndependent;
  });
}

std::variant<DeclMap<Role>, std::string> FindRoles(
    const Region& region, const Iterations& iterations) {
  return RoleFinder(region, iterations).Run();
}

}  // namespace libacc::plugin
