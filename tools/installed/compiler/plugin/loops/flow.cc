#include "tools/installed/compiler/plugin/loops/flow.h"

// GCC's other headers come after its main ones.
#include "tree-nested.h"

namespace libacc::plugin {
namespace {

// Follows marked values along every path, until an assignment replaces them.
class Follower : public Visitor {
 public:
  // The values are marked where `origin` is left, or else at the start.
  Follower(const Decls& variables, tree origin)
      : variables_(variables), origin_(origin) {}

  OldValues Run(std::span<const tree> code) {
    do {
      changed_ = false;
      marked_ = origin_ ? Decls() : variables_;
      for (tree statement : code) Visit(statement);
    } while (changed_);
    return {read_, marked_};
  }

  bool has_met_origin() const { return has_met_origin_; }

 private:
  void Include(const Decls& more) { marked_.insert(more.begin(), more.end()); }

  void JumpTo(tree target) {
    Decls& arriving = arriving_[target];
    const size_t before = arriving.size();
    arriving.insert(marked_.begin(), marked_.end());
    changed_ |= arriving.size() != before;
    marked_.clear();
  }

  void Branch(tree condition, tree one, tree other) {
    Visit(condition);
    Decls before = marked_;
    Visit(one);
    std::swap(before, marked_);
    Visit(other);
    Include(before);
  }

  // For code that may run any number of times, or on copies of the variables.
  void Repeatedly(tree node, const std::function<void()>& visit) {
    Include(arriving_[node]);
    const Decls before = marked_;
    visit();
    Include(before);
    JumpTo(node);
    marked_ = arriving_[node];
  }

  void VisitDirectiveLoop(tree loop) {
    Visit(OMP_FOR_PRE_BODY(loop));
    Repeatedly(loop, [&] {
      for (tree part : {OMP_FOR_CLAUSES(loop), OMP_FOR_INIT(loop),
                        OMP_FOR_COND(loop), OMP_FOR_INCR(loop)}) {
        Visit(part);
      }
      Visit(OMP_FOR_BODY(loop));
    });
  }

  void VisitOrigin() {
    has_met_origin_ = true;
    for (tree label : EffectsOf(origin_).Exits()) {
      changed_ |= std::exchange(arriving_[label], variables_) != variables_;
    }
    VisitOperands(origin_);
    marked_ = variables_;
  }

  bool Intercept(tree node) override {
    if (node == origin_) return VisitOrigin(), true;
    switch (TREE_CODE(node)) {
      case COND_EXPR:
        Branch(TREE_OPERAND(node, 0), TREE_OPERAND(node, 1),
               TREE_OPERAND(node, 2));
        return true;
      case TRUTH_ANDIF_EXPR:
      case TRUTH_ORIF_EXPR:
        Branch(TREE_OPERAND(node, 0), TREE_OPERAND(node, 1), NULL_TREE);
        return true;
      case LABEL_EXPR:
        Include(arriving_[LABEL_EXPR_LABEL(node)]);
        return true;
      case GOTO_EXPR:
        // A computed one could lead anywhere.
        if (TREE_CODE(GOTO_DESTINATION(node)) != LABEL_DECL) read_ = variables_;
        JumpTo(GOTO_DESTINATION(node));
        return true;
      case LOOP_EXPR:
        Include(arriving_[node]);
        exits_.emplace_back();
        VisitOperands(node);
        JumpTo(node);
        marked_ = exits_.back();
        exits_.pop_back();
        return true;
      case EXIT_EXPR:
        VisitOperands(node);
        exits_.back().insert(marked_.begin(), marked_.end());
        return true;
      case SWITCH_EXPR:
        Visit(SWITCH_COND(node));
        switches_.push_back(marked_);
        Visit(SWITCH_BODY(node));
        Include(switches_.back());
        switches_.pop_back();
        return true;
      case CASE_LABEL_EXPR:
        Include(switches_.back());
        return true;
      case TRY_FINALLY_EXPR:
      case TRY_CATCH_EXPR:
      case TRY_BLOCK: {
        // The second part may start at any point of the first.
        Visit(TREE_OPERAND(node, 0));
        const Decls after = std::exchange(marked_, variables_);
        Visit(TREE_OPERAND(node, 1));
        if (TREE_CODE(node) != TRY_BLOCK) marked_.clear();
        Include(after);
        return true;
      }
      default:
        break;
    }
    if (TREE_CODE(node) >= OMP_FOR && TREE_CODE(node) <= OACC_LOOP) {
      return VisitDirectiveLoop(node), true;
    }
    if (TREE_CODE(node) < OACC_PARALLEL || TREE_CODE(node) > OMP_MASTER) {
      return false;
    }
    Decls before = marked_;
    VisitOperands(node);
    Include(before);
    return true;
  }

  void OnDeclaration(tree decl) override { marked_.erase(decl); }

  void OnScalar(tree variable, Use use, tree /*value*/) override {
    if (use == Use::kWrite) {
      marked_.erase(variable);
    } else if (marked_.contains(variable)) {
      read_.insert(variable);
    }
  }

  const Decls& variables_;
  const tree origin_;
  Decls marked_;
  Decls read_;
  std::map<tree, Decls> arriving_;  // At each label, and each loop's top.
  std::vector<Decls> switches_;
  std::vector<Decls> exits_;
  bool changed_ = false;
  bool has_met_origin_ = false;
};

struct FunctionFacts {
  unsigned function = 0;
  Decls changed;
  Decls reachable;  // Through a pointer, or from a contained procedure.
};

// Found before the first construct is lowered, which takes addresses of its
// own.
const FunctionFacts& CurrentFunction() {
  static auto& facts = *new FunctionFacts;
  if (facts.function == DECL_UID(current_function_decl)) return facts;
  const Effects own = EffectsOf(DECL_SAVED_TREE(current_function_decl));
  // A Fortran procedure may not keep the address of its argument.
  facts = {DECL_UID(current_function_decl), own.escaped,
           lang_GNU_Fortran() ? own.addressed : own.escaped};
  for (const auto& [variable, count] : own.written) {
    facts.changed.insert(variable);
  }
  cgraph_node* node = cgraph_node::get(current_function_decl);
  for (node = node ? first_nested_function(node) : nullptr; node;
       node = next_nested_function(node)) {
    const Effects inner = EffectsOf(DECL_SAVED_TREE(node->decl));
    facts.reachable.insert(inner.read.begin(), inner.read.end());
    facts.reachable.insert(inner.escaped.begin(), inner.escaped.end());
  }
  return facts;
}

}  // namespace

OldValues FollowOldValues(std::span<const tree> code, const Decls& variables) {
  return Follower(variables, NULL_TREE).Run(code);
}

Decls LiveWithin(tree scope, tree statement, const Decls& variables) {
  if (variables.empty()) return {};
  Follower follower(variables, statement);
  const Decls read = follower.Run(std::span(&scope, 1)).read;
  return follower.has_met_origin() ? read : variables;
}

bool IsSeenElsewhere(tree variable) {
  return is_global_var(variable) || DECL_HAS_VALUE_EXPR_P(variable) ||
         DECL_CONTEXT(variable) != current_function_decl ||
         TREE_CODE(variable) == RESULT_DECL ||
         CurrentFunction().reachable.contains(variable);
}

Decls LiveAfter(tree construct, tree statement, const Decls& variables) {
  CurrentFunction();
  const std::unordered_set<tree> declared = DeclaredIn(construct);
  Decls live;
  Decls inner;
  Decls outer;
  for (tree variable : variables) {
    (IsSeenElsewhere(variable)     ? live
     : declared.contains(variable) ? inner
                                   : outer)
        .insert(variable);
  }
  live.merge(LiveWithin(construct, statement, inner));
  live.merge(
      LiveWithin(DECL_SAVED_TREE(current_function_decl), statement, outer));
  return live;
}

bool IsUnchangedParameter(tree variable) {
  return TREE_CODE(variable) == PARM_DECL &&
         !CurrentFunction().changed.contains(variable);
}

}  // namespace libacc::plugin
