#include "tools/installed/compiler/plugin/loops/interleave.h"

namespace libacc::plugin {
namespace {

// Each load under way takes registers, and those limit the number of threads.
constexpr size_t kMostLoads = 16;
constexpr int kWidest = 4;
// A longer body has enough to do while it waits.
constexpr int kMostNodes = 1600;  // Of all the copies.
constexpr int kNodesOfCall = 300;

// Nothing unless the code runs from its top to its bottom.
std::optional<int> SizeIfStraight(tree code) {
  int nodes = 0;
  const bool has_obstacle = AnyNode(code, [&](tree node) {
    switch (TREE_CODE(node)) {
      case LABEL_EXPR:
      case GOTO_EXPR:
      case LOOP_EXPR:
      case OACC_LOOP:
      case SWITCH_EXPR:
      case DECL_EXPR:
      case TARGET_EXPR:
      case TRY_FINALLY_EXPR:
        return true;
      case BIND_EXPR:
        return !VOID_TYPE_P(TREE_TYPE(node));
      default:
        nodes += TREE_CODE(node) == CALL_EXPR ? kNodesOfCall : 1;
        return CalleeOf(node) == "accx_scratch_marker";
    }
  });
  return has_obstacle ? std::nullopt : std::optional(nodes);
}

// With no blocks. `copies` gives the replacement of each variable that has one.
tree Copy(tree node, std::map<tree, tree>& copies) {
  if (!node) return node;
  if (const auto found = copies.find(node); found != copies.end()) {
    return unshare_expr(found->second);
  }
  if (TREE_CODE(node) == BIND_EXPR) return Copy(BIND_EXPR_BODY(node), copies);
  if (TREE_CODE(node) == STATEMENT_LIST) {
    Statements list = StatementsOf(node);
    for (tree& statement : list) statement = Copy(statement, copies);
    return ListOf(list);
  }
  if (!EXPR_P(node)) return node;
  tree copy = copy_node(node);
  for (int i = 0; i < TREE_OPERAND_LENGTH(node); ++i) {
    TREE_OPERAND(copy, i) = Copy(TREE_OPERAND(node, i), copies);
  }
  if (TREE_CODE(node) == SAVE_EXPR) copies[node] = copy;
  return copy;
}

}  // namespace

Interleaver::Interleaver(const Region& region, tree iteration,
                         const Decls& given, Order order)
    : region_(region),
      effects_(EffectsOf(iteration)),
      given_(given),
      size_(SizeIfStraight(iteration)) {
  is_possible_ = optimize >= 2 && !optimize_size && !effects_.opaque &&
                 !effects_.may_stop && effects_.escaped.empty() && size_ &&
                 std::ranges::all_of(effects_.declared,
                                     [](tree decl) {
                                       return IsPlainScalar(decl) &&
                                              !TREE_ADDRESSABLE(decl) &&
                                              !is_global_var(decl) &&
                                              !DECL_HAS_VALUE_EXPR_P(decl);
                                     }) &&
                 !AnyNode(iteration, [](tree node) {
                   return TREE_CODE(node) == CONSTRUCTOR;
                 });
  if (!is_possible_) return;
  // Early code also passes all of the iterations before its own.
  for (const auto& [variable, count] : effects_.written) {
    if (!effects_.declared.contains(variable)) ahead_.written[variable] = count;
  }
  if (order == Order::kKept) ahead_.stores = effects_.stores;
  Add(iteration);
}

int Interleaver::width() const {
  if (!is_possible_ || loads_.empty()) return 1;
  // The iterations of a stencil share many of their addresses and loads.
  const Origin first = region_.OriginOf(loads_[0].first);
  const bool is_stencil = std::ranges::all_of(loads_, [&](const auto& load) {
    const Origin origin = region_.OriginOf(load.first);
    return origin.root == first.root && origin.member == first.member;
  });
  const size_t most_loads = is_stencil ? 2 * kMostLoads : kMostLoads;
  int width = kWidest;
  while (width > 1 &&
         (width * loads_.size() > most_loads || width * *size_ > kMostNodes))
    width /= 2;
  return width;
}

bool Interleaver::MayRunEarly(const Effects& code) const {
  return code.IsPure() && !region_.MayOverwrite(ahead_, code) &&
         std::ranges::none_of(code.read,
                              [&](tree variable) {
                                return ahead_.written.contains(variable);
                              }) &&
         std::ranges::none_of(code.written, [&](auto entry) {
           return ahead_.Mentions(entry.first);
         });
}

// Only loads that are sure to run, and only the last of a chain of them.
tree Interleaver::WithEarlyLoads(tree value) {
  Rewrite(&value, [&](tree node) -> tree {
    const tree_code code = TREE_CODE(node);
    if (code == COND_EXPR || code == TRUTH_ANDIF_EXPR ||
        code == TRUTH_ORIF_EXPR || code == ADDR_EXPR || code == SAVE_EXPR ||
        code == BIND_EXPR) {
      return node;
    }
    if (!REFERENCE_CLASS_P(node)) return NULL_TREE;
    const Effects load = EffectsOf(node);
    const bool varies = std::ranges::any_of(load.read, [&](tree variable) {
      return effects_.declared.contains(variable) || given_.contains(variable);
    });
    if (!varies || load.loads.empty() || !IsScalar(TREE_TYPE(node)) ||
        TREE_SIDE_EFFECTS(node) || !MayRunEarly(load)) {
      return node;
    }
    for (const auto& [known, variable] : loads_) {
      // No variable of its address has changed, if each is set only once.
      if (operand_equal_p(known, node) &&
          std::ranges::all_of(load.read, [&](tree v) {
            return !effects_.written.contains(v) || effects_.written.at(v) == 1;
          })) {
        return variable;
      }
    }
    tree variable =
        loads_.emplace_back(node, NewVariable(TREE_TYPE(node))).second;
    early_.push_back(Assign(variable, node));
    return variable;
  });
  return value;
}

void Interleaver::Add(tree statement) {
  const tree_code code = TREE_CODE(statement);
  if (code == BIND_EXPR) return Add(BIND_EXPR_BODY(statement));
  if (code == STATEMENT_LIST) {
    for (tree part : StatementsOf(statement)) Add(part);
    return;
  }
  Effects own = EffectsOf(statement);
  const bool makes_address = std::ranges::none_of(own.written, [](auto entry) {
    return FLOAT_TYPE_P(TREE_TYPE(entry.first));
  });
  if (makes_address && MayRunEarly(own)) return early_.push_back(statement);

  statement = copy_node(statement);
  if (code == MODIFY_EXPR && !TREE_SIDE_EFFECTS(TREE_OPERAND(statement, 1))) {
    TREE_OPERAND(statement, 1) = WithEarlyLoads(TREE_OPERAND(statement, 1));
  } else if (code == COND_EXPR &&
             !TREE_SIDE_EFFECTS(COND_EXPR_COND(statement))) {
    COND_EXPR_COND(statement) = WithEarlyLoads(COND_EXPR_COND(statement));
  }
  late_.push_back(statement);
  ahead_.read.merge(own.read);
  ahead_.written.merge(own.written);
  ahead_.stores.insert(ahead_.stores.end(), own.stores.begin(),
                       own.stores.end());
}

tree Interleaver::Build(const std::vector<DeclMap<tree>>& iterations) const {
  Scope scope;
  Statements late;
  for (const DeclMap<tree>& given : iterations) {
    std::map<tree, tree> copies(given.begin(), given.end());
    for (tree decl : effects_.declared)
      copies[decl] = scope.Declare(TREE_TYPE(decl));
    for (const auto& [load, variable] : loads_) {
      copies[variable] = scope.Declare(TREE_TYPE(variable));
    }
    for (tree statement : early_) scope.Add(Copy(statement, copies));
    for (tree statement : late_) late.push_back(Copy(statement, copies));
  }
  scope.Add(ListOf(late));
  return scope.Finish();
}

void Unroll(const Region& region, const Loop& loop) {
  const Effects body = EffectsOf(loop.body);
  const Effects bounds = EffectsOf(loop.Bounds());
  if (body.written.contains(loop.index) || !bounds.IsPure() ||
      !bounds.written.empty() || region.MayOverwrite(body, bounds) ||
      std::ranges::any_of(bounds.read,
                          [&](tree v) { return body.written.contains(v); }) ||
      std::ranges::any_of(region.effects().addressed, [&](tree v) {
        return body.Mentions(v) || bounds.Mentions(v);
      })) {
    return;
  }
  const Interleaver interleaver(region, loop.body, {loop.index},
                                Interleaver::Order::kKept);
  const int width = interleaver.width();
  if (width == 1) return;

  Scope scope;
  tree left = scope.Declare(ptrdiff_type_node);
  scope.Add(Assign(left, Guarded(loop.runs, loop.count)));
  const Loop from_here = {.first = loop.index, .step = scope.Keep(loop.step)};
  scope.Add(Assign(loop.index, loop.first));
  const auto repeat = [&](int iterations, tree code) {
    return While(
        Compare(GE_EXPR, left, Word(iterations)),
        ListOf(Statements{
            code, Assign(loop.index, from_here.IndexAfter(Word(iterations))),
            Assign(left, Minus(left, Word(iterations)))}));
  };
  std::vector<DeclMap<tree>> iterations;
  iterations.reserve(width);
  for (int i = 0; i < width; ++i) {
    iterations.push_back({{loop.index, from_here.IndexAfter(Word(i))}});
  }
  scope.Add(repeat(width, interleaver.Build(iterations)));
  scope.Add(repeat(1, loop.body));
  BIND_EXPR_BODY(loop.whole) = ListOf(Statements{scope.Finish()});
}

}  // namespace libacc::plugin
