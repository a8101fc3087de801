#include "tools/installed/compiler/plugin/usage.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {
namespace {

enum class Access : uint8_t { kRead, kWrite };

bool IsObject(tree node) { return IsVariable(node) || REFERENCE_CLASS_P(node); }

// The variable whose pointer `node` is: itself, or the holder around it.
tree OwnerOfPointer(tree node) {
  if (!POINTER_TYPE_P(TREE_TYPE(node))) return NULL_TREE;
  if (IsVariable(node)) return node;
  tree holder = HolderOfField(node);
  return holder && SameObject(node, DataPointerOf(holder)) ? holder : NULL_TREE;
}

// The variable in which, or in whose target, a member lies at a fixed place.
tree OwnerOfMember(tree member) {
  while (TREE_CODE(member) == COMPONENT_REF ||
         (TREE_CODE(member) == ARRAY_REF &&
          TREE_CODE(TREE_OPERAND(member, 1)) == INTEGER_CST)) {
    member = TREE_OPERAND(member, 0);
  }
  if (TREE_CODE(member) == INDIRECT_REF) {
    return OwnerOfPointer(StripCasts(TREE_OPERAND(member, 0)));
  }
  return IsVariable(member) ? member : NULL_TREE;
}

// A scalar or holder whose address is taken must count as written, so that it
// stays in memory.
bool LeadsIntoAggregate(tree address) {
  address = StripCasts(address);
  if (!POINTER_TYPE_P(TREE_TYPE(address))) return false;
  tree type = TREE_TYPE(TREE_TYPE(address));
  const bool is_part = TREE_CODE(address) == ADDR_EXPR &&
                       handled_component_p(TREE_OPERAND(address, 0));
  return !IsHolder(type) && (is_part || AGGREGATE_TYPE_P(type));
}

class Finder {
 public:
  Finder(tree construct, std::span<const tree> excused)
      : construct_(construct),
        declared_(DeclaredIn(construct)),
        excused_(excused) {
    VisitClauses(OMP_CLAUSES(construct), /*spans_gangs=*/true);
    Visit(OMP_BODY(construct));
  }

  std::vector<Usage> Take() { return {usages_.begin(), usages_.end()}; }

 private:
  Usage& Of(tree variable) {
    if (declared_.contains(variable)) return ignored_;
    Usage*& usage = by_variable_[variable];
    if (!usage) usage = &usages_.emplace_back(Usage{variable});
    if (std::ranges::count(private_, variable) > 0) return ignored_;
    usage->is_exposed = true;
    return *usage;
  }

  void Visit(tree code) {
    Walk(&code, [&](tree* node) {
      return VisitNode(*node) ? Next::kSkip : Next::kEnter;
    });
  }

  // Returns whether it has dealt with the operands too.
  bool VisitNode(tree node) {
    switch (TREE_CODE(node)) {
      case OACC_LOOP:
        VisitLoop(node);
        return true;
      case MODIFY_EXPR:
      case INIT_EXPR:
      case PREINCREMENT_EXPR:
      case PREDECREMENT_EXPR:
      case POSTINCREMENT_EXPR:
      case POSTDECREMENT_EXPR:
        Reach(StripCasts(TREE_OPERAND(node, 0)), Access::kWrite);
        if (TREE_CODE(node) != MODIFY_EXPR) VisitValue(TREE_OPERAND(node, 0));
        Visit(TREE_OPERAND(node, 1));
        return true;
      case CALL_EXPR:
        if (!lang_GNU_Fortran() || !CALL_EXPR_FN(node)) return false;
        VisitCall(node);
        return true;
      case ADDR_EXPR:
        Reach(TREE_OPERAND(node, 0), Access::kWrite);
        VisitValue(TREE_OPERAND(node, 0));
        return true;
      default:
        break;
    }
    // So gfortran passes a polymorphic variable as one of another class.
    if (TREE_CODE(node) == VIEW_CONVERT_EXPR && IsHolder(TREE_TYPE(node)))
      return false;
    if (CONVERT_EXPR_P(node) && INTEGRAL_TYPE_P(TREE_TYPE(node)) &&
        IsVariable(StripCasts(node)) && OwnerOfPointer(StripCasts(node))) {
      Usage& usage = Of(StripCasts(node));
      usage.escapes = usage.is_target_written = true;
      return true;
    }
    if (COMPARISON_CLASS_P(node)) {
      VisitCompared(TREE_OPERAND(node, 0), TREE_OPERAND(node, 1));
      VisitCompared(TREE_OPERAND(node, 1), TREE_OPERAND(node, 0));
      return true;
    }
    if (!IsObject(node)) return false;
    Reach(node, Access::kRead);
    VisitValue(node);
    return true;
  }

  void VisitCall(tree call) {
    Visit(CALL_EXPR_FN(call));
    for (int i = 0; i < call_expr_nargs(call); ++i) {
      tree argument = CALL_EXPR_ARG(call, i);
      if (IsIntentIn(call, i) && LeadsIntoAggregate(argument)) {
        Follow(argument, Access::kRead);
      } else {
        Visit(argument);
      }
    }
  }

  void VisitCompared(tree operand, tree other) {
    tree plain = StripCasts(operand);
    if (!IsObject(plain) || !OwnerOfPointer(plain)) return Visit(operand);
    Reach(plain, Access::kRead);
    Of(OwnerOfPointer(plain)).is_compared |= !integer_zerop(other);
  }

  // The object's value goes where it is not followed further.
  void VisitValue(tree object) {
    tree owner = OwnerOfPointer(object);
    if (IsHolder(TREE_TYPE(object))) {
      owner = IsVariable(object) ? object : HolderOfField(object);
      if (owner) Of(owner).is_used_whole = true;
    }
    if (!owner) return;
    Usage& usage = Of(owner);
    usage.escapes = usage.is_target_written = usage.is_passed_on = true;
  }

  // Goes down from an object to the variable or pointer that leads to it.
  void Reach(tree object, Access access) {
    if (tree holder = HolderOfField(object)) {
      Of(holder).is_written |= access == Access::kWrite;
      Of(holder).is_used_whole |=
          access == Access::kWrite || !IsScalar(TREE_TYPE(object));
      return;
    }
    for (; handled_component_p(object); object = TREE_OPERAND(object, 0)) {
      NoteMember(object);
      if (std::ranges::any_of(excused_, [&](tree named) {
            return SameObject(named, object);
          })) {
        access = Access::kRead;
      }
      if (TREE_CODE(object) != ARRAY_REF) continue;
      // A subscript that is not constant keeps a holder from being taken apart.
      if (tree holder = HolderOfField(TREE_OPERAND(object, 0))) {
        Of(holder).is_used_whole = true;
      }
      Visit(TREE_OPERAND(object, 1));
    }
    if (IsVariable(object)) {
      Of(object).is_written |= access == Access::kWrite;
    } else if (IsDereference(object)) {
      Follow(TREE_OPERAND(object, 0), access);
    } else {
      Visit(object);
    }
  }

  void Follow(tree address, Access access) {
    address = StripCasts(address);
    if (TREE_CODE(address) == POINTER_PLUS_EXPR) {
      Visit(TREE_OPERAND(address, 1));
      return Follow(TREE_OPERAND(address, 0), access);
    }
    if (TREE_CODE(address) == ADDR_EXPR) {
      return Reach(TREE_OPERAND(address, 0), access);
    }
    if (!IsObject(address)) return Visit(address);
    Reach(address, Access::kRead);
    if (tree owner = OwnerOfPointer(address)) {
      Of(owner).is_followed = true;
      Of(owner).is_target_written |= access == Access::kWrite;
    }
  }

  void NoteMember(tree object) {
    tree type = TREE_TYPE(object);
    if (TREE_CODE(object) != COMPONENT_REF ||
        (!POINTER_TYPE_P(type) && !IsHolder(type)) ||
        IsHolder(TREE_TYPE(TREE_OPERAND(object, 0)))) {
      return;
    }
    tree owner = OwnerOfMember(object);
    if (!owner) return;
    std::vector<tree>& members = Of(owner).members;
    if (std::ranges::none_of(
            members, [&](tree known) { return SameObject(known, object); })) {
      members.push_back(object);
    }
  }

  void VisitLoop(tree loop) {
    const size_t outer_privates = private_.size();
    tree clauses = OMP_FOR_CLAUSES(loop);
    Visit(OMP_FOR_PRE_BODY(loop));
    VisitClauses(clauses, depth_ == 0 && MaySpanGangs(loop));
    for (int i = 0; i < TREE_VEC_LENGTH(OMP_FOR_INIT(loop)); ++i) {
      tree start = TREE_VEC_ELT(OMP_FOR_INIT(loop), i);
      Visit(TREE_OPERAND(start, 1));
      private_.push_back(TREE_OPERAND(start, 0));
      Visit(TREE_OPERAND(start, 0));
    }
    Visit(OMP_FOR_COND(loop));
    Visit(OMP_FOR_INCR(loop));
    const int is_parallel = FindClause(clauses, OMP_CLAUSE_SEQ) ? 0 : 1;
    depth_ += is_parallel;
    Visit(OMP_FOR_BODY(loop));
    depth_ -= is_parallel;
    private_.resize(outer_privates);
  }

  // A loop that each gang runs for itself may be the construct's only work.
  // Its result is then wanted on the host as well.
  bool MaySpanGangs(tree loop) const {
    tree clauses = OMP_FOR_CLAUSES(loop);
    if (FindClause(clauses, OMP_CLAUSE_GANG) ||
        TREE_CODE(construct_) != OACC_PARALLEL) {
      return true;
    }
    const bool is_narrow = FindClause(clauses, OMP_CLAUSE_WORKER) ||
                           FindClause(clauses, OMP_CLAUSE_VECTOR) ||
                           FindClause(clauses, OMP_CLAUSE_SEQ);
    return !is_narrow || !AnyNode(construct_, [](tree node) {
      return TREE_CODE(node) == OMP_CLAUSE &&
             (OMP_CLAUSE_CODE(node) == OMP_CLAUSE_GANG ||
              (OMP_CLAUSE_CODE(node) == OMP_CLAUSE_NUM_GANGS &&
               !integer_onep(OMP_CLAUSE_NUM_GANGS_EXPR(node))));
    });
  }

  void VisitClauses(tree clause, bool spans_gangs) {
    for (; clause; clause = OMP_CLAUSE_CHAIN(clause)) {
      if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_PRIVATE) {
        private_.push_back(OMP_CLAUSE_DECL(clause));
        Visit(OMP_CLAUSE_DECL(clause));
      } else if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION) {
        tree object = OMP_CLAUSE_DECL(clause);
        Reach(object, Access::kWrite);
        if (IsVariable(object)) Of(object).is_reduced |= spans_gangs;
      }
    }
  }

  const tree construct_;
  const std::unordered_set<tree> declared_;
  const std::span<const tree> excused_;
  std::deque<Usage> usages_;
  std::unordered_map<tree, Usage*> by_variable_;
  Usage ignored_ = {};
  std::vector<tree> private_;
  int depth_ = 0;  // Of parallel loops.
};

}  // namespace

std::vector<Usage> FindUsage(tree construct, std::span<const tree> excused) {
  return Finder(construct, excused).Take();
}

bool Mentions(tree code, tree variable) {
  return AnyNode(code, [&](tree node) {
    return IsVariable(node) && DummyArgumentOf(node) == variable;
  });
}

tree HolderOfField(tree node) {
  tree object = node;
  while (TREE_CODE(object) == COMPONENT_REF ||
         (TREE_CODE(object) == ARRAY_REF &&
          TREE_CODE(TREE_OPERAND(object, 1)) == INTEGER_CST)) {
    object = TREE_OPERAND(object, 0);
  }
  if (object == node) return NULL_TREE;
  if (TREE_CODE(object) == INDIRECT_REF) {
    tree table = TablePointerOf(object);
    return table ? HolderOfField(table) : NULL_TREE;
  }
  return IsVariable(object) && IsHolder(TREE_TYPE(object)) ? object : NULL_TREE;
}

}  // namespace libacc::plugin
