#include "tools/installed/compiler/plugin/openmp_disguise.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/markers.h"
#include "tools/installed/compiler/plugin/usage.h"

namespace libacc::plugin {
namespace {

// In the order of marker::kLoopClauses.
constexpr omp_clause_code kLoopClauses[] = {
    OMP_CLAUSE_GANG, OMP_CLAUSE_WORKER, OMP_CLAUSE_VECTOR,
    OMP_CLAUSE_SEQ,  OMP_CLAUSE_AUTO,   OMP_CLAUSE_INDEPENDENT};

void RestoreLoop(tree loop) {
  tree* const clauses = &OMP_FOR_CLAUSES(loop);
  tree schedule = FindClause(*clauses, OMP_CLAUSE_SCHEDULE);
  tree chunk = schedule ? OMP_CLAUSE_SCHEDULE_CHUNK_EXPR(schedule) : NULL_TREE;
  if (!chunk || !tree_fits_shwi_p(chunk)) return;
  const int64_t bits = tree_to_shwi(chunk) - marker::kDisguisedLoop;
  if (bits >> std::size(kLoopClauses) != 0) return;
  TREE_SET_CODE(loop, OACC_LOOP);
  RemoveClauses(clauses, [&](tree clause) { return clause == schedule; });
  for (size_t bit = 0; bit < std::size(kLoopClauses); ++bit) {
    if ((bits >> bit & 1) != 0) AddClause(clauses, kLoopClauses[bit]);
  }
}

tree RestoreRegion(tree critical) {
  tree identifier = OMP_CRITICAL_NAME(critical);
  std::string_view name = identifier ? IDENTIFIER_POINTER(identifier) : "";
  if (!name.starts_with(marker::kDisguisedRegion)) return critical;
  name.remove_prefix(std::string_view(marker::kDisguisedRegion).size());
  tree construct = NewStatement(name == "parallel"  ? OACC_PARALLEL
                                : name == "kernels" ? OACC_KERNELS
                                : name == "serial"  ? OACC_SERIAL
                                                    : OACC_DATA);
  SET_EXPR_LOCATION(construct, EXPR_LOC_OR_LOC(critical, input_location));
  Scope body;
  body.Add(OMP_CRITICAL_BODY(critical));
  OMP_BODY(construct) = body.Finish();
  return construct;
}

}  // namespace

void RemoveOpenMpDisguises(tree* body) {
  Walk(body, [](tree* node) {
    if (TREE_CODE(*node) == OMP_FOR) RestoreLoop(*node);
    if (TREE_CODE(*node) == OMP_CRITICAL) *node = RestoreRegion(*node);
    return Next::kEnter;
  });
}

}  // namespace libacc::plugin
