#include "tools/installed/compiler/plugin/stand_ins.h"

#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/usage.h"

namespace libacc::plugin {
namespace {

constexpr char kStandIn[] = "accx stand-in";

bool IsOptional(tree variable) {
  return TREE_CODE(variable) == PARM_DECL &&
         TREE_CODE(TREE_TYPE(variable)) == POINTER_TYPE;
}

}  // namespace

void NameReferences(tree construct, Optionals optionals, Scope& host) {
  for (const Usage& usage : FindUsage(construct)) {
    tree reference = usage.variable;
    if (!IsByReference(reference) || usage.is_written ||
        (IsOptional(reference) && optionals == Optionals::kLeave) ||
        (usage.is_exposed && !usage.reaches_target())) {
      continue;
    }
    tree type = TREE_TYPE(TREE_TYPE(reference));
    if (IsScalar(type) || IsHolder(type) || IsClosure(type)) {
      tree object = ObjectAt(reference, type);
      ReplaceObject(&construct, object, NewStandIn(object, host));
    }
  }
}

tree NewStandIn(tree object, Scope& host) {
  tree named = object;
  while (EXPR_P(named)) {
    named = TREE_OPERAND(named, TREE_CODE(named) == COMPONENT_REF ? 1 : 0);
  }
  tree stand_in =
      host.Declare(TREE_TYPE(object), DECL_P(named) ? NameOf(named) : "");
  SET_DECL_VALUE_EXPR(stand_in, object);
  DECL_HAS_VALUE_EXPR_P(stand_in) = true;
  DECL_ARTIFICIAL(stand_in) = false;
  AddAttribute(stand_in, kStandIn);
  return stand_in;
}

tree Original(tree expression) {
  Rewrite(&expression, [](tree node) {
    return VAR_P(node) && HasAttribute(node, kStandIn)
               ? Original(DECL_VALUE_EXPR(node))
               : NULL_TREE;
  });
  return expression;
}

bool IsClosure(tree type) {
  if (!lang_GNU_CXX() || TREE_CODE(type) != RECORD_TYPE) return false;
  tree name = TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type));
  // The C++ front end marks the names that it makes up for them.
  return name && IDENTIFIER_ANON_P(name) && TREE_PROTECTED(name);
}

std::unordered_set<tree> FindKeptValues(tree function) {
  std::unordered_set<tree> kept;
  std::function<Next(tree*)> visit;
  const auto visit_sizes = [&](tree decl) {
    for (tree type = TREE_TYPE(decl);
         type && (POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE);
         type = TREE_TYPE(type)) {
      Walk(&TYPE_SIZE_UNIT(type), visit);
      if (TREE_CODE(type) == ARRAY_TYPE && TYPE_DOMAIN(type)) {
        Walk(&TYPE_MAX_VALUE(TYPE_DOMAIN(type)), visit);
      }
    }
  };
  visit = [&](tree* node) {
    if (TREE_CODE(*node) == SAVE_EXPR && !kept.insert(*node).second) {
      return Next::kSkip;
    }
    if (TREE_CODE(*node) == DECL_EXPR) visit_sizes(DECL_EXPR_DECL(*node));
    return IsComputeConstruct(*node) ? Next::kSkip : Next::kEnter;
  };
  for (tree parameter = DECL_ARGUMENTS(function); parameter;
       parameter = DECL_CHAIN(parameter)) {
    visit_sizes(parameter);
  }
  Walk(&DECL_SAVED_TREE(function), visit);
  return kept;
}

void NameKeptValues(tree construct, const std::unordered_set<tree>& kept,
                    Scope& host) {
  if (kept.empty()) return;
  std::unordered_map<tree, tree> variables;
  Rewrite(&construct, [&](tree node) -> tree {
    if (!kept.contains(node)) return NULL_TREE;
    tree& variable = variables[node];
    return variable ? variable : variable = host.Keep(node);
  });
}

}  // namespace libacc::plugin
