#include "tools/installed/compiler/plugin/loops/accumulation.h"

namespace libacc::plugin {
namespace {

bool IsExtreme(tree_code code) { return code == MAX_EXPR || code == MIN_EXPR; }

// Without what C++ puts around a value or a reference to it.
tree Unwrapped(tree value) {
  while (true) {
    const tree_code code = TREE_CODE(value);
    if (code == TARGET_EXPR) {
      value = TARGET_EXPR_INITIAL(value);
    } else if (code == NON_LVALUE_EXPR || code == PAREN_EXPR ||
               code == CLEANUP_POINT_EXPR || code == ADDR_EXPR ||
               (CONVERT_EXPR_P(value) && POINTER_TYPE_P(TREE_TYPE(value))) ||
               (code == INDIRECT_REF &&
                TREE_CODE(StripCasts(TREE_OPERAND(value, 0))) == CALL_EXPR)) {
      value = TREE_OPERAND(value, 0);
    } else {
      return value;
    }
  }
}

bool IsSame(tree a, tree b) {
  return operand_equal_p(StripCasts(a), StripCasts(b), OEP_PURE_SAME);
}

// What `test ? a : b` computes, if the test compares those two.
tree_code ExtremeOf(tree test, tree a, tree b) {
  test = StripCasts(test);
  if (!COMPARISON_CLASS_P(test)) return ERROR_MARK;
  tree_code code = TREE_CODE(test);
  if (IsSame(TREE_OPERAND(test, 0), b)) {
    std::swap(a, b);
    code = swap_tree_comparison(code);
  }
  if (!IsSame(TREE_OPERAND(test, 0), a) || !IsSame(TREE_OPERAND(test, 1), b) ||
      TYPE_MODE(TREE_TYPE(TREE_OPERAND(test, 0))) != TYPE_MODE(TREE_TYPE(a)) ||
      TYPE_UNSIGNED(TREE_TYPE(TREE_OPERAND(test, 0))) !=
          TYPE_UNSIGNED(TREE_TYPE(a))) {
    return ERROR_MARK;
  }
  if (code == GT_EXPR || code == GE_EXPR) return MAX_EXPR;
  return code == LT_EXPR || code == LE_EXPR ? MIN_EXPR : ERROR_MARK;
}

tree_code ExtremeOfCall(tree call) {
  tree function = get_callee_fndecl(call);
  if (!function || call_expr_nargs(call) != 2) return ERROR_MARK;
  tree context = DECL_CONTEXT(function);
  const bool is_standard = context && TREE_CODE(context) == NAMESPACE_DECL &&
                           NameOf(context) == "std";
  if (!is_standard && !fndecl_built_in_p(function)) return ERROR_MARK;
  std::string_view name = NameOf(function);
  if (name.starts_with("__builtin_")) name.remove_prefix(10);
  if (name == "max" || name == "fmax" || name == "fmaxf") return MAX_EXPR;
  return name == "min" || name == "fmin" || name == "fminf" ? MIN_EXPR
                                                            : ERROR_MARK;
}

class Matcher {
 public:
  explicit Matcher(tree variable)
      : type_(TREE_TYPE(variable)), carriers_{variable} {}

  std::optional<tree_code> Run(std::span<const tree> code) {
    if (!AllMatch(code) || code_ == ERROR_MARK) return std::nullopt;
    // Only these don't mind if a value is counted twice.
    const bool may_repeat = IsExtreme(code_);
    const bool suits_type =
        TREE_CODE(type_) == INTEGER_TYPE || SCALAR_FLOAT_TYPE_P(type_) ||
        (TREE_CODE(type_) == COMPLEX_TYPE && code_ == PLUS_EXPR) ||
        (TREE_CODE(type_) == BOOLEAN_TYPE &&
         (code_ == BIT_AND_EXPR || code_ == BIT_IOR_EXPR));
    if (!suits_type || (repeats_ && !may_repeat) || (converts_ && may_repeat)) {
      return std::nullopt;
    }
    return code_;
  }

 private:
  bool IsCarrier(tree node) const {
    return IsVariable(node) && carriers_.contains(node);
  }

  bool Carries(tree code) const {
    return AnyNode(code, [&](tree node) { return IsCarrier(node); });
  }

  bool Uses(tree_code code) {
    if (code_ == ERROR_MARK) code_ = code;
    return code != ERROR_MARK && code == code_;
  }

  bool AllMatch(std::span<const tree> code) {
    return std::ranges::all_of(code, [&](tree part) { return Matches(part); });
  }

  bool Matches(tree statement) {
    if (!Carries(statement)) return true;
    switch (TREE_CODE(statement)) {
      case PREINCREMENT_EXPR:
      case POSTINCREMENT_EXPR:
      case PREDECREMENT_EXPR:
      case POSTDECREMENT_EXPR:
        return IsCarrier(TREE_OPERAND(statement, 0)) && Uses(PLUS_EXPR);
      case COND_EXPR:
      case SWITCH_EXPR:
        if (Carries(TREE_OPERAND(statement, 0))) return MatchesIf(statement);
        break;
      case TRY_FINALLY_EXPR:
        return false;
      default:
        break;
    }
    if (tree target = TargetOf(statement)) {
      // gfortran computes `max` and `min` in temporaries.
      if (!IsCarrier(target) && lang_GNU_Fortran() &&
          (NameOf(target).empty() || NameOf(target).starts_with("M."))) {
        carriers_.insert(target);
        repeats_ = true;
      }
      return IsCarrier(target) && Combines(TREE_OPERAND(statement, 1));
    }
    const std::vector<tree*> bodies = BodiesOf(statement);
    return !bodies.empty() && std::ranges::all_of(bodies, [&](tree* body) {
      return AllMatch(StatementsOf(*body));
    });
  }

  // if (x > s) s = x
  bool MatchesIf(tree branch) {
    if (TREE_CODE(branch) != COND_EXPR) return false;
    const Statements then = StatementsOf(COND_EXPR_THEN(branch));
    if (then.size() != 1 || !StatementsOf(COND_EXPR_ELSE(branch)).empty()) {
      return false;
    }
    tree target = TargetOf(then[0]);
    return target && IsCarrier(target) && !Carries(TREE_OPERAND(then[0], 1)) &&
           Uses(ExtremeOf(COND_EXPR_COND(branch), TREE_OPERAND(then[0], 1),
                          target));
  }

  bool CombinesEither(tree a, tree b) {
    if (Carries(a) && Carries(b)) {
      repeats_ = true;
      return Combines(a) && Combines(b);
    }
    return Combines(Carries(a) ? a : b);
  }

  bool CombinesConverted(tree conversion) {
    tree to = TREE_TYPE(conversion);
    tree from = TREE_TYPE(TREE_OPERAND(conversion, 0));
    if (TREE_CODE(type_) != BOOLEAN_TYPE) {
      if (TREE_CODE(to) != TREE_CODE(from) ||
          GET_MODE_UNIT_SIZE(TYPE_MODE(to)) <
              GET_MODE_UNIT_SIZE(TYPE_MODE(type_))) {
        return false;
      }
      converts_ |=
          INTEGRAL_TYPE_P(to) && (TYPE_PRECISION(to) != TYPE_PRECISION(from) ||
                                  TYPE_UNSIGNED(to) != TYPE_UNSIGNED(from));
    }
    return Combines(TREE_OPERAND(conversion, 0));
  }

  // Whether the value is the old one, combined with others.
  bool Combines(tree value) {
    value = Unwrapped(value);
    if (IsCarrier(value)) return true;
    const auto operand = [&](int i) { return TREE_OPERAND(value, i); };
    const auto both = [&](tree_code code) {
      return Uses(code) && CombinesEither(operand(0), operand(1));
    };
    const bool is_logical = TREE_CODE(type_) == BOOLEAN_TYPE;
    switch (TREE_CODE(value)) {
      case NOP_EXPR:
      case CONVERT_EXPR:
        return CombinesConverted(value);
      case COMPOUND_EXPR:
        return !Carries(operand(0)) && Combines(operand(1));
      case MINUS_EXPR:
        return !Carries(operand(1)) && both(PLUS_EXPR);
      case PLUS_EXPR:
      case MULT_EXPR:
      case MIN_EXPR:
      case MAX_EXPR:
      case BIT_AND_EXPR:
      case BIT_IOR_EXPR:
      case BIT_XOR_EXPR:
        return both(TREE_CODE(value));
      case TRUTH_AND_EXPR:
      case TRUTH_ANDIF_EXPR:
        return is_logical && !TREE_SIDE_EFFECTS(value) && both(BIT_AND_EXPR);
      case TRUTH_OR_EXPR:
      case TRUTH_ORIF_EXPR:
        return is_logical && !TREE_SIDE_EFFECTS(value) && both(BIT_IOR_EXPR);
      case COND_EXPR:
        return Uses(ExtremeOf(operand(0), operand(1), operand(2))) &&
               CombinesEither(operand(1), operand(2));
      case CALL_EXPR:
        return Uses(ExtremeOfCall(value)) &&
               CombinesEither(CALL_EXPR_ARG(value, 0), CALL_EXPR_ARG(value, 1));
      default:
        return false;
    }
  }

  const tree type_;
  Decls carriers_;  // The variable, and temporaries that hold its value.
  tree_code code_ = ERROR_MARK;
  bool repeats_ = false;
  bool converts_ = false;  // Between integer types, which keeps no order.
};

}  // namespace

std::optional<tree_code> FindAccumulation(tree variable,
                                          std::span<const tree> code) {
  return Matcher(variable).Run(code);
}

}  // namespace libacc::plugin
