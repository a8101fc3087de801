#include "tools/installed/compiler/plugin/contiguous_arguments.h"

#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/trees.h"
#include "tools/installed/compiler/plugin/usage.h"

namespace libacc::plugin {
namespace {

struct Copy {
  tree descriptor;
  tree is_present = NULL_TREE;  // Of an optional argument.
};

// An argument is the copy's address, or a temporary that has been given that.
std::optional<Copy> CopyAt(tree argument, std::span<const tree> earlier) {
  argument = StripCasts(argument);
  if (VAR_P(argument) && DECL_ARTIFICIAL(argument)) {
    const auto set = std::ranges::find_if(earlier, [&](tree statement) {
      return TREE_CODE(statement) == MODIFY_EXPR &&
             TREE_OPERAND(statement, 0) == argument;
    });
    if (set == earlier.end()) return std::nullopt;
    return CopyAt(TREE_OPERAND(*set, 1), {earlier.begin(), set});
  }
  if (TREE_CODE(argument) == COND_EXPR &&
      integer_zerop(COND_EXPR_ELSE(argument))) {
    std::optional<Copy> copy = CopyAt(COND_EXPR_THEN(argument), earlier);
    if (copy) copy->is_present = unshare_expr(COND_EXPR_COND(argument));
    return copy;
  }
  if (TREE_CODE(argument) != ADDR_EXPR || !VAR_P(TREE_OPERAND(argument, 0)) ||
      !NameOf(TREE_OPERAND(argument, 0)).starts_with("atmp.")) {
    return std::nullopt;
  }
  return Copy{TREE_OPERAND(argument, 0)};
}

// The copies that a statement passes to CONTIGUOUS dummies.
std::vector<Copy> CopiesPassedBy(tree statement,
                                 std::span<const tree> earlier) {
  std::vector<Copy> copies;
  Walk(&statement, [&](tree* node) {
    if (TREE_CODE(*node) == STATEMENT_LIST) return Next::kSkip;
    if (TREE_CODE(*node) != CALL_EXPR || !CALL_EXPR_FN(*node))
      return Next::kEnter;
    tree parameter = TYPE_ARG_TYPES(TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(*node))));
    for (int i = 0; parameter && i < call_expr_nargs(*node);
         ++i, parameter = TREE_CHAIN(parameter)) {
      tree type = TREE_VALUE(parameter);
      if (!POINTER_TYPE_P(type) || !IsContiguousDummy(TREE_TYPE(type)))
        continue;
      if (const auto copy = CopyAt(CALL_EXPR_ARG(*node, i), earlier))
        copies.push_back(*copy);
    }
    return Next::kEnter;
  });
  return copies;
}

// A loop nest that moves the elements between an array and its copy.
class CopyLoop {
 public:
  // `earlier` are the statements between the call and a nest that follows it.
  CopyLoop(tree nest, std::span<const tree> earlier, tree copy) {
    for (tree statement : earlier) VisitEarlier(statement);
    Walk(&nest, [&](tree* node) {
      // The checks of -fcheck=bounds do not return.
      if (TREE_CODE(*node) == CALL_EXPR &&
          !CalleeOf(*node).starts_with("_gfortran_runtime_error"))
        is_plain_ = false;
      if (TREE_CODE(*node) != MODIFY_EXPR) return Next::kEnter;
      VisitAssignment(TREE_OPERAND(*node, 0), TREE_OPERAND(*node, 1), copy);
      return Next::kSkip;
    });
  }

  // Whether it does nothing else, steps evenly through the array, and has
  // bounds that are known before the call.
  bool IsPlain(tree copy) const {
    if (!is_plain_ || !element_ ||
        indices_.size() !=
            LayoutOfDescriptor(copy, NULL_TREE).dimensions.size()) {
      return false;
    }
    const auto is_unknown = [&](tree node) {
      return TREE_CODE(node) == CALL_EXPR || set_later_.contains(node);
    };
    return StepsEvenly(element_) && !AnyNode(FirstAddress(), is_unknown) &&
           !AnyNode(HasNoGaps(copy), is_unknown);
  }

  bool HasVectorSubscript() const { return element_ && !StepsEvenly(element_); }

  tree FirstAddress() const { return AddressAt(element_, NULL_TREE); }

  // A step in any dimension goes as far in the array as in the copy.
  tree HasNoGaps(tree copy) const {
    tree condition = NULL_TREE;
    size_t dimension = indices_.size();
    for (const auto& [index, first] : indices_) {
      condition = Both(condition, build2(TRUTH_OR_EXPR, boolean_type_node,
                                         HasOneElement(copy, --dimension),
                                         build2(EQ_EXPR, boolean_type_node,
                                                StepOf(element_, index),
                                                StepOf(copied_, index))));
    }
    if (indices_.size() != 2) return condition;
    // gfortran takes `transpose(a)` for a variable too. Its columns lie no
    // further apart than its rows.
    const auto distance = [&](size_t loop) {
      return build1(ABS_EXPR, ptrdiff_type_node,
                    StepOf(element_, indices_[loop].first));
    };
    return Both(condition, build2(GE_EXPR, boolean_type_node, distance(0),
                                  Plus(distance(1), HasOneElement(copy, 1))));
  }

 private:
  static bool IsTemporary(tree node) {
    return VAR_P(node) && DECL_ARTIFICIAL(node);
  }

  static tree HasOneElement(tree copy, size_t dimension) {
    tree bounds =
        ElementOf(MemberOf(copy, "dim"), Word(static_cast<int64_t>(dimension)));
    return build2(EQ_EXPR, boolean_type_node, MemberOf(bounds, "lbound"),
                  MemberOf(bounds, "ubound"));
  }

  tree StepOf(tree reference, tree index) const {
    return Minus(AddressAt(reference, index), AddressAt(reference, NULL_TREE));
  }

  void VisitEarlier(tree statement) {
    if (TREE_CODE(statement) == MODIFY_EXPR &&
        IsTemporary(TREE_OPERAND(statement, 0))) {
      return Define(TREE_OPERAND(statement, 0), TREE_OPERAND(statement, 1));
    }
    Walk(&statement, [&](tree* node) {
      if (!IsWrite(*node) && TREE_CODE(*node) != ADDR_EXPR) return Next::kEnter;
      tree target = TREE_OPERAND(*node, 0);
      while (handled_component_p(target)) target = TREE_OPERAND(target, 0);
      if (IsTemporary(target)) {
        values_.erase(target);
        set_later_.insert(target);
      }
      return Next::kEnter;
    });
  }

  void VisitAssignment(tree target, tree value, tree copy) {
    if (IsTemporary(target) && NameOf(target).starts_with("S.")) {
      if (!Mentions(value, target))
        indices_.emplace_back(target, Expanded(value));
    } else if (IsTemporary(target)) {
      is_plain_ &= !values_.contains(target);
      Define(target, value);
    } else {
      if (!Mentions(target, copy)) std::swap(target, value);
      is_plain_ &=
          !element_ && REFERENCE_CLASS_P(value) && Mentions(target, copy);
      copied_ = Expanded(target);
      element_ = Expanded(value);
    }
  }

  void Define(tree temporary, tree value) {
    values_[temporary] = Expanded(value);
  }

  tree Expanded(tree expression) const {
    Rewrite(&expression, [&](tree node) {
      const auto found = values_.find(node);
      return found != values_.end() ? found->second : NULL_TREE;
    });
    return expression;
  }

  bool Varies(tree expression) const {
    return std::ranges::any_of(indices_, [&](const auto& each) {
      return Mentions(expression, each.first);
    });
  }

  // Not so with a vector subscript, which is loaded in each iteration.
  bool StepsEvenly(tree reference) const {
    while (handled_component_p(reference) ||
           TREE_CODE(reference) == INDIRECT_REF) {
      const bool is_last = TREE_CODE(reference) == INDIRECT_REF;
      if (is_last || TREE_CODE(reference) == ARRAY_REF) {
        if (AnyNode(TREE_OPERAND(reference, is_last ? 0 : 1), [&](tree node) {
              return REFERENCE_CLASS_P(node) && Varies(node);
            })) {
          return false;
        }
      }
      if (is_last) break;
      reference = TREE_OPERAND(reference, 0);
    }
    return true;
  }

  // In the first iteration, or one step on from that in the loop of `stepped`.
  tree AddressAt(tree reference, tree stepped) const {
    reference = unshare_expr(reference);
    Rewrite(&reference, [&](tree node) -> tree {
      for (const auto& [index, first] : indices_) {
        if (node == index) return Plus(first, Word(index == stepped));
      }
      return NULL_TREE;
    });
    return AddressOf(reference);
  }

  std::unordered_map<tree, tree> values_;
  std::unordered_set<tree> set_later_;  // After the call, and in no plain way.
  // Each with its first value; the outermost first.
  std::vector<std::pair<tree, tree>> indices_;
  tree element_ = NULL_TREE;
  tree copied_ = NULL_TREE;
  bool is_plain_ = true;
};

bool IsNestOf(tree statement, tree copy) {
  return Mentions(statement, copy) && AnyNode(statement, [](tree node) {
           return TREE_CODE(node) == LOOP_EXPR;
         });
}

// The value of an expression such as `(a)` or `int(a)` gets the same loop, and
// must stay a copy. But for a variable, gfortran goes on to build the loop that
// copies back. If INTENT(IN) then drops that, its temporaries remain, unused.
bool HadLoopBack(tree nest) {
  const std::unordered_set<tree> own = DeclaredIn(nest);
  tree body = DECL_SAVED_TREE(current_function_decl);
  const auto by_uid = [](tree decl) { return DECL_UID(decl); };
  tree last = std::ranges::max(own, {}, by_uid);
  tree next = NULL_TREE;
  for (tree decl : DeclaredIn(body)) {
    if (DECL_UID(decl) > DECL_UID(last) && VAR_P(decl) &&
        (!next || DECL_UID(decl) < DECL_UID(next))) {
      next = decl;
    }
  }
  return next && DECL_ARTIFICIAL(next) && !Mentions(body, next);
}

// `original` are the statements as gfortran made them, and `changed` what
// becomes of each.
void PassInPlace(std::span<const tree> original, std::span<tree> changed,
                 size_t call, const Copy& argument, Scope& scope) {
  tree copy = argument.descriptor;
  std::vector<size_t> nests;
  for (size_t i = 0; i < original.size(); ++i) {
    if (i != call && IsNestOf(original[i], copy)) nests.push_back(i);
  }
  if (nests.empty()) return;
  const size_t first = nests[0];
  const CopyLoop loop(
      original[first],
      original.subspan(call + 1, first > call ? first - call - 1 : 0), copy);
  // No callee may change that, and the loop back would undo what it has written
  // to the array through another argument.
  if (loop.HasVectorSubscript() && first < call && nests.back() > call)
    changed[nests.back()] = EmptyStatement();
  if (!loop.IsPlain(copy) ||
      (nests.back() < call && !HadLoopBack(original[first])))
    return;

  tree in_place = scope.Declare(boolean_type_node);
  for (const size_t nest : nests)
    changed[nest] = If(invert_truthvalue(in_place), changed[nest]);

  tree data = DataPointerOf(copy);
  tree memory = scope.Declare(TREE_TYPE(data));
  Scope before;
  before.Add(Assign(in_place, boolean_true_node));
  tree decision = Assign(in_place, loop.HasNoGaps(copy));
  before.Add(argument.is_present ? If(argument.is_present, decision)
                                 : decision);
  before.Add(Assign(memory, data));
  before.Add(If(in_place, Assign(data, loop.FirstAddress())));
  before.Add(changed[std::min(first, call)]);
  changed[std::min(first, call)] = before.Finish();

  Scope after;
  after.Add(changed[call]);
  after.Add(Assign(data, memory));
  changed[call] = after.Finish();
}

}  // namespace

void PassContiguousArraysInPlace(tree* code) {
  Walk(code, [](tree* node) {
    if (IsComputeConstruct(*node)) return Next::kSkip;
    if (TREE_CODE(*node) != STATEMENT_LIST) return Next::kEnter;
    std::vector<tree> original;
    for (auto i = tsi_start(*node); !tsi_end_p(i); tsi_next(&i)) {
      PassContiguousArraysInPlace(tsi_stmt_ptr(i));
      original.push_back(tsi_stmt(i));
    }
    std::vector<tree> changed = original;
    Scope scope;
    for (size_t call = 0; call < original.size(); ++call) {
      for (const Copy& copy :
           CopiesPassedBy(original[call], std::span(original).first(call))) {
        PassInPlace(original, changed, call, copy, scope);
      }
    }
    if (changed != original) {
      for (tree statement : changed) scope.Add(statement);
      *node = scope.Finish();
    }
    return Next::kSkip;
  });
}

}  // namespace libacc::plugin
