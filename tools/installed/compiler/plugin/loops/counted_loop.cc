#include "tools/installed/compiler/plugin/loops/counted_loop.h"

namespace libacc::plugin {
namespace {

// Also takes off conversions that keep every value.
tree Bare(tree value) {
  while (value != StripCasts(value)) {
    tree inner = TREE_OPERAND(value, 0);
    if (CONVERT_EXPR_P(value) &&
        (!INTEGRAL_TYPE_P(TREE_TYPE(inner)) ||
         TYPE_PRECISION(TREE_TYPE(value)) < TYPE_PRECISION(TREE_TYPE(inner)))) {
      break;
    }
    value = inner;
  }
  return value;
}

// Without the hints around it.
tree BareTest(tree test) {
  for (test = StripCasts(test);; test = StripCasts(test)) {
    if (TREE_CODE(test) == ANNOTATE_EXPR) {
      test = TREE_OPERAND(test, 0);
    } else if (CalleeOf(test) == "__builtin_expect") {
      test = CALL_EXPR_ARG(test, 0);
    } else {
      return test;
    }
  }
}

tree Not(tree test) {
  return fold_build1(TRUTH_NOT_EXPR, boolean_type_node,
                     fold_convert(boolean_type_node, test));
}

// What the statement adds to its first operand, as a word. Null if it does
// something else.
tree StepOf(tree statement) {
  const auto signed_word = [](tree value) {
    return Word(fold_convert(signed_type_for(TREE_TYPE(value)), value));
  };
  tree_code code = TREE_CODE(statement);
  if (code == PREINCREMENT_EXPR || code == POSTINCREMENT_EXPR ||
      code == PREDECREMENT_EXPR || code == POSTDECREMENT_EXPR) {
    if (TREE_CODE(TREE_OPERAND(statement, 1)) != INTEGER_CST) return NULL_TREE;
    const bool adds = code == PREINCREMENT_EXPR || code == POSTINCREMENT_EXPR;
    return Times(signed_word(TREE_OPERAND(statement, 1)), Word(adds ? 1 : -1));
  }
  tree index = TargetOf(statement);
  if (!index || FLOAT_TYPE_P(TREE_TYPE(index))) return NULL_TREE;
  tree sum = StripCasts(TREE_OPERAND(statement, 1));
  code = TREE_CODE(sum);
  if ((code != PLUS_EXPR && code != MINUS_EXPR && code != POINTER_PLUS_EXPR) ||
      TYPE_PRECISION(TREE_TYPE(sum)) < TYPE_PRECISION(TREE_TYPE(index))) {
    return NULL_TREE;
  }
  if (Bare(TREE_OPERAND(sum, 0)) == index) {
    return Times(signed_word(TREE_OPERAND(sum, 1)),
                 Word(code == MINUS_EXPR ? -1 : 1));
  }
  return code == PLUS_EXPR && Bare(TREE_OPERAND(sum, 1)) == index
             ? signed_word(TREE_OPERAND(sum, 0))
             : NULL_TREE;
}

// Takes the index and the step from the statement that advances the loop.
bool SetStep(Loop& loop, tree statement) {
  loop.step = StepOf(statement);
  if (!loop.step) return false;
  loop.first = loop.index = TREE_OPERAND(statement, 0);
  return IsPlainScalar(loop.index);
}

// Takes the count from the comparison under which the loop goes on.
bool SetCount(Loop& loop, tree test) {
  if (!COMPARISON_CLASS_P(test)) return false;
  tree_code code = TREE_CODE(test);
  tree index = TREE_OPERAND(test, 0);
  tree limit = TREE_OPERAND(test, 1);
  if (Bare(index) != loop.index) {
    std::swap(index, limit);
    code = swap_tree_comparison(code);
  }
  if (Bare(index) != loop.index || FLOAT_TYPE_P(TREE_TYPE(index))) return false;
  if (EffectsOf(Statements{limit, loop.step}).Mentions(loop.index))
    return false;
  const bool is_unit = integer_onep(loop.step) || integer_minus_onep(loop.step);
  if (code == EQ_EXPR || (code == NE_EXPR && !is_unit)) return false;
  const bool rises = code == NE_EXPR ? integer_onep(loop.step)
                                     : code == LT_EXPR || code == LE_EXPR;
  tree stride = Times(loop.step, Word(rises ? 1 : -1));
  if (TREE_CODE(stride) == INTEGER_CST && tree_int_cst_sgn(stride) <= 0) {
    return false;
  }
  tree first = fold_convert(TREE_TYPE(index), loop.first);
  tree distance = rises ? Minus(limit, first) : Minus(first, limit);
  if (code != LE_EXPR && code != GE_EXPR) distance = Minus(distance, Word(1));
  loop.runs = Compare(code, first, limit);
  loop.count =
      Plus(fold_build2(TRUNC_DIV_EXPR, ptrdiff_type_node, distance, stride),
           Word(1));
  return true;
}

// The condition of `if (condition) goto label;`, or null.
tree ConditionOfJump(tree statement, tree label) {
  return TREE_CODE(statement) == COND_EXPR &&
                 DestinationOf(COND_EXPR_THEN(statement)) == label &&
                 StatementsOf(COND_EXPR_ELSE(statement)).empty()
             ? COND_EXPR_COND(statement)
             : NULL_TREE;
}

tree LabelAt(const Statements& list, size_t at) {
  return at < list.size() && TREE_CODE(list[at]) == LABEL_EXPR
             ? LABEL_EXPR_LABEL(list[at])
             : NULL_TREE;
}

// Matches the loop, if any, whose last statement is list[last].
class Matcher {
 public:
  Matcher(Statements& list, size_t last, const DeclMap<int>& jumps)
      : list_(list),
        jumps_(jumps),
        end_(last + 1),
        exit_(LabelAt(list, last)) {}

  // Replaces its statements by one, and returns where that is.
  std::optional<size_t> Match(Loops& loops) {
    if (!exit_ || end_ < 2) return std::nullopt;
    const bool is_fortran = TREE_CODE(list_[end_ - 2]) == LOOP_EXPR;
    if (!(is_fortran ? MatchFortran() : MatchC())) return std::nullopt;
    tree type = TREE_TYPE(loop_.index);
    if (TREE_CODE(type) != INTEGER_TYPE || TYPE_PRECISION(type) < 32 ||
        IsEnteredFromOutside()) {
      return std::nullopt;
    }
    if (is_fortran) {
      GatherFortranBody();
    } else {
      loop_.body = Gather(list_, body_begin_, body_end_);
      end_ -= body_end_ - body_begin_ - 1;
    }
    loop_.whole = Gather(list_, begin_, end_);
    loops[loop_.whole] = loop_;
    return begin_;
  }

 private:
  static tree Gather(Statements& list, size_t begin, size_t end) {
    tree block = BlockOf(std::span(list).subspan(begin, end - begin));
    list.insert(list.erase(list.begin() + begin, list.begin() + end), block);
    return block;
  }

  bool IsEnteredFromOutside() const {
    Effects own = EffectsOf(std::span(list_).subspan(begin_, end_ - begin_));
    return std::ranges::any_of(own.labels, [&](tree label) {
      return jumps_.contains(label) && jumps_.at(label) != own.jumps[label];
    });
  }

  // Takes in the statement ahead, if it assigns to the variable.
  tree TakeStart(tree variable) {
    if (begin_ == 0 || TargetOf(list_[begin_ - 1]) != variable)
      return NULL_TREE;
    tree value = TREE_OPERAND(list_[begin_ - 1], 1);
    if (TREE_SIDE_EFFECTS(value)) return NULL_TREE;
    --begin_;
    return value;
  }

  void TakeFirst() {
    if (tree first = TakeStart(loop_.index)) loop_.first = first;
  }

  // goto test; top: body; step; test: if (...) goto top; else goto exit; exit:
  bool MatchC() {
    tree branch = list_[end_ - 2];
    if (end_ < 6 || TREE_CODE(branch) != COND_EXPR) return false;
    tree test = BareTest(COND_EXPR_COND(branch));
    tree top = DestinationOf(COND_EXPR_THEN(branch));
    if (!top || DestinationOf(COND_EXPR_ELSE(branch)) != exit_) return false;
    body_end_ = end_ - 4;
    for (body_begin_ = body_end_; LabelAt(list_, body_begin_ - 1) != top;) {
      if (--body_begin_ < 2) return false;
    }
    begin_ = body_begin_ - 2;
    tree entry = LabelAt(list_, end_ - 3);
    if (!entry || DestinationOf(list_[begin_]) != entry ||
        !SetStep(loop_, list_[body_end_])) {
      return false;
    }
    loop_.location = EXPR_LOCATION(list_[begin_]);
    TakeFirst();
    return SetCount(loop_, test);
  }

  bool MatchFortran() {
    begin_ = end_ - 2;
    pass_ = &LOOP_EXPR_BODY(list_[begin_]);
    inner_ = StatementsOf(*pass_);
    if (inner_.size() == 1 && TREE_CODE(inner_[0]) == BIND_EXPR) {
      scope_ = inner_[0];
      pass_ = &BIND_EXPR_BODY(scope_);
      inner_ = StatementsOf(*pass_);
    }
    if (inner_.size() < 2) return false;
    loop_.location = EXPR_LOC_OR_LOC(list_[begin_], input_location);
    if (ConditionOfJump(inner_.back(), exit_)) return MatchStrided();

    // [done = test;] if (done) goto exit; body; step
    body_begin_ = TargetOf(inner_[0]) ? 2 : 1;
    body_end_ = inner_.size() - 1;
    tree test = ConditionOfJump(inner_[body_begin_ - 1], exit_);
    if (!test || body_begin_ > body_end_) return false;
    if (body_begin_ == 2) {
      if (BareTest(test) != TargetOf(inner_[0])) return false;
      test = TREE_OPERAND(inner_[0], 1);
    }
    if (!SetStep(loop_, inner_[body_end_])) return false;
    if (NameOf(loop_.index).starts_with("count.")) return MatchForall(test);
    TakeFirst();
    return SetCount(loop_, Not(BareTest(test)));
  }

  // if (count <= 0) goto exit; body; step; --count
  bool MatchForall(tree test) {
    tree count = TakeStart(loop_.index);
    if (!count || body_begin_ == body_end_ ||
        !SetStep(loop_, inner_[--body_end_])) {
      return false;
    }
    TakeFirst();
    loop_.count = Word(count);
    loop_.runs = Compare(GT_EXPR, count, integer_zero_node);
    // Only `do concurrent` has this hint.
    if (TREE_CODE(test) == ANNOTATE_EXPR)
      loop_.claim = Loop::Claim::kIndependent;
    return true;
  }

  // body; step; old = left; --left; if (old == 0) goto exit
  bool MatchStrided() {
    if (inner_.size() < 4) return false;
    body_begin_ = 0;
    body_end_ = inner_.size() - 4;
    tree left = TargetOf(inner_[inner_.size() - 2]);
    if (!left || !NameOf(left).starts_with("countm1.") ||
        !SetStep(loop_, inner_[body_end_]) ||
        !TakeStridedStart(list_, begin_, left)) {
      return false;
    }
    TakeFirst();
    return true;
  }

  // left = ...; [if (...) goto exit;]    or one of those for each sign of step
  bool TakeStridedStart(const Statements& list, size_t& at, tree left) {
    if (at == 0) return false;
    tree last = list[--at];
    if (tree skips = ConditionOfJump(last, exit_)) {
      if (!TakeStridedStart(list, at, left)) return false;
      loop_.runs = Not(BareTest(skips));
      return true;
    }
    if (TargetOf(last) == left) {
      loop_.runs = boolean_true_node;
      loop_.count = Plus(TREE_OPERAND(last, 1), Word(1));
      return true;
    }
    if (TREE_CODE(last) != COND_EXPR) return false;
    std::vector<Loop> arms;
    for (tree* arm : BodiesOf(last)) {
      const Statements statements = StatementsOf(*arm);
      size_t rest = statements.size();
      if (!TakeStridedStart(statements, rest, left) || rest > 0) return false;
      arms.push_back(loop_);
    }
    for (tree Loop::*part : {&Loop::runs, &Loop::count}) {
      loop_.*part = build3(COND_EXPR, TREE_TYPE(loop_.*part),
                           COND_EXPR_COND(last), arms[0].*part, arms[1].*part);
    }
    return true;
  }

  // The body's block takes over the variables that only the body uses.
  void GatherFortranBody() {
    loop_.body = Gather(inner_, body_begin_, body_end_);
    *pass_ = ListOf(inner_);
    if (!scope_) return;
    std::erase(inner_, loop_.body);
    const Effects control = EffectsOf(inner_);
    tree* moved = &BIND_EXPR_VARS(loop_.body);
    for (tree* decl = &BIND_EXPR_VARS(scope_); *decl;) {
      if (control.Mentions(*decl)) {
        decl = &DECL_CHAIN(*decl);
      } else {
        *moved = std::exchange(*decl, DECL_CHAIN(*decl));
        moved = &DECL_CHAIN(*moved);
        *moved = NULL_TREE;
      }
    }
    // Its list of variables was the same chain.
    if (tree block = BIND_EXPR_BLOCK(scope_)) {
      BLOCK_VARS(block) = BIND_EXPR_VARS(scope_);
    }
  }

  Statements& list_;
  const DeclMap<int>& jumps_;
  size_t begin_ = 0;
  size_t end_;
  const tree exit_;
  size_t body_begin_ = 0;  // In `list_` for C, and in `inner_` for Fortran.
  size_t body_end_ = 0;
  tree scope_ = NULL_TREE;
  tree* pass_ = nullptr;
  Statements inner_;
  Loop loop_;
};

void FindPlainLoops(tree* code, const DeclMap<int>& jumps, Loops& loops) {
  Statements list = StatementsOf(*code);
  for (size_t at = 0; at < list.size(); ++at) {
    // Some loops have no place of their own, and take the last one ahead.
    const location_t place = EXPR_LOC_OR_LOC(list[at], input_location);
    for (tree* body : BodiesOf(list[at])) {
      input_location = place;
      FindPlainLoops(body, jumps, loops);
    }
    input_location = place;
    at = Matcher(list, at, jumps).Match(loops).value_or(at);
  }
  *code = ListOf(list);
}

Loop FromClauses(tree clauses, Loop::Claim by_default) {
  Loop loop{.claim = by_default};
  for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause)) {
    const omp_clause_code code = OMP_CLAUSE_CODE(clause);
    if (code == OMP_CLAUSE_GANG) loop.asked |= kGang;
    if (code == OMP_CLAUSE_WORKER) loop.asked |= kWorker;
    if (code == OMP_CLAUSE_VECTOR) loop.asked |= kVector;
    if (code == OMP_CLAUSE_AUTO) loop.claim = Loop::Claim::kAuto;
    if (code == OMP_CLAUSE_SEQ) loop.claim = Loop::Claim::kSeq;
    if (code == OMP_CLAUSE_INDEPENDENT) loop.claim = Loop::Claim::kIndependent;
    if (code == OMP_CLAUSE_REDUCTION) {
      loop.reductions[OMP_CLAUSE_DECL(clause)] =
          OMP_CLAUSE_REDUCTION_CODE(clause);
    }
  }
  return loop;
}

// Its bounds are computed once, so calls among them go to `ahead`.
Loop FromHeader(tree directive, int depth, Loop loop, Scope& ahead) {
  const auto once = [&](tree value) {
    return EffectsOf(value).IsPure() && !TREE_SIDE_EFFECTS(value)
               ? value
               : ahead.Keep(value);
  };
  const bool has_step =
      SetStep(loop, TREE_VEC_ELT(OMP_FOR_INCR(directive), depth));
  gcc_assert(has_step);
  loop.step = once(loop.step);
  loop.first =
      once(TREE_OPERAND(TREE_VEC_ELT(OMP_FOR_INIT(directive), depth), 1));
  tree test = copy_node(TREE_VEC_ELT(OMP_FOR_COND(directive), depth));
  TREE_OPERAND(test, 1) = once(TREE_OPERAND(test, 1));
  if (!SetCount(loop, test)) {
    // It steps away from its limit, so a valid program has no iteration.
    loop.runs = boolean_false_node;
    loop.count = Word(int64_t{0});
  }
  loop.location = EXPR_LOC_OR_LOC(directive, input_location);
  loop.is_collapsed = depth > 0;
  return loop;
}

// Gives the loop a `whole` that runs `loop.body` in order, with its own index.
void BuildInOrder(Loop& loop) {
  Scope scope;
  loop.index = Localize(loop.index, &loop.body, scope);
  tree left = scope.Declare(ptrdiff_type_node);
  scope.Add(Assign(left, Guarded(loop.runs, loop.count)));
  scope.Add(Assign(loop.index, loop.first));
  const Loop next = {.first = loop.index, .step = loop.step};
  scope.Add(While(
      Compare(GT_EXPR, left, integer_zero_node),
      ListOf(Statements{loop.body, Assign(loop.index, next.IndexAfter(Word(1))),
                        Assign(left, Minus(left, Word(1)))})));
  loop.whole = scope.Finish();
}

tree Lower(tree directive, Loop::Claim by_default, std::vector<Loop>& made) {
  const Loop clauses = FromClauses(OMP_FOR_CLAUSES(directive), by_default);
  Scope ahead;
  Decls indices;
  for (int i = 0; i < TREE_VEC_LENGTH(OMP_FOR_INIT(directive)); ++i) {
    indices.insert(
        made.emplace_back(FromHeader(directive, i, clauses, ahead)).index);
  }
  tree code = OMP_FOR_BODY(directive);
  Scope privates;
  for (tree clause = OMP_FOR_CLAUSES(directive); clause;
       clause = OMP_CLAUSE_CHAIN(clause)) {
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_PRIVATE &&
        !indices.contains(OMP_CLAUSE_DECL(clause))) {
      Localize(OMP_CLAUSE_DECL(clause), &code, privates);
    }
  }
  privates.Add(code);
  code = privates.Finish();
  if (clauses.claim == Loop::Claim::kSeq) {
    // Here a private variable keeps its value from one iteration to the next.
    for (tree decl = std::exchange(BIND_EXPR_VARS(code), NULL_TREE); decl;) {
      ahead.Adopt(std::exchange(decl, DECL_CHAIN(decl)));
    }
  }
  for (auto loop = made.rbegin(); loop != made.rend(); ++loop) {
    loop->body = loop == made.rbegin() ? code : BlockOf(Statements{code});
    BuildInOrder(*loop);
    code = loop->whole;
  }
  ahead.Add(code);
  return ahead.Finish();
}

}  // namespace

tree Loop::IndexAfter(tree iterations) const {
  tree type = TREE_TYPE(first);
  if (POINTER_TYPE_P(type)) {
    return fold_build_pointer_plus(unshare_expr(first),
                                   Times(iterations, step));
  }
  // The product alone might not fit the index's type.
  if (!integer_onep(step)) type = unsigned_type_for(type);
  const auto as = [&](tree value) {
    return fold_convert(type, unshare_expr(value));
  };
  return fold_convert(
      TREE_TYPE(first),
      fold_build2(PLUS_EXPR, type, as(first),
                  fold_build2(MULT_EXPR, type, as(iterations), as(step))));
}

void FindPlainLoops(tree* code, Loops& loops) {
  FindPlainLoops(code, EffectsOf(*code).jumps, loops);
}

void LowerDirectiveLoops(tree* code, Loop::Claim by_default, Loops& loops) {
  // From the outside in, so that an inner loop sees the new variables.
  Walk(code, [&](tree* node) {
    input_location = EXPR_LOC_OR_LOC(*node, input_location);
    if (TREE_CODE(*node) != OACC_LOOP) return Next::kEnter;
    std::vector<Loop> made;
    *node = Lower(*node, by_default, made);
    for (const Loop& loop : made) loops[loop.whole] = loop;
    return Next::kEnter;
  });
}

tree DirectiveLoop(tree index, tree count, tree body, tree clauses) {
  const auto only = [](tree part) {
    tree vector = make_tree_vec(1);
    TREE_VEC_ELT(vector, 0) = part;
    return vector;
  };
  tree type = TREE_TYPE(index);
  tree loop = make_node(OACC_LOOP);
  TREE_TYPE(loop) = void_type_node;
  SET_EXPR_LOCATION(loop, input_location);
  OMP_FOR_INIT(loop) = only(Assign(index, integer_zero_node));
  OMP_FOR_COND(loop) = only(
      build2(LT_EXPR, boolean_type_node, index, fold_convert(type, count)));
  OMP_FOR_INCR(loop) =
      only(build2(MODIFY_EXPR, type, index,
                  build2(PLUS_EXPR, type, index, build_one_cst(type))));
  OMP_FOR_BODY(loop) = body;
  OMP_FOR_CLAUSES(loop) = clauses;
  return loop;
}

}  // namespace libacc::plugin
