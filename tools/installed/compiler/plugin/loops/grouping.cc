#include "tools/installed/compiler/plugin/loops/grouping.h"

namespace libacc::plugin {
namespace {

constexpr int kLogOfWarp = 5;
constexpr int kWarp = 1 << kLogOfWarp;
constexpr int kMostMargins = 8;

tree ShiftRight(tree value, int bits) {
  return Apply(RSHIFT_EXPR, value, Word(bits));
}

// A thread takes 2, 4 or 8 rows from 2^17, 2^19 and 2^21 iterations on, which
// leaves about as many threads as a GPU holds. It takes one if a row is shorter
// than a warp.
tree LogOfRows(tree iterations, tree columns) {
  const auto scaled = [](tree value, int bits, int most) {
    return fold_convert(integer_type_node,
                        Apply(MIN_EXPR, ShiftRight(value, bits), Word(most)));
  };
  tree size = save_expr(scaled(iterations, 17, 16));
  tree log = integer_zero_node;
  for (int bits : {0, 2, 4}) log = Apply(PLUS_EXPR, log, scaled(size, bits, 1));
  return Apply(MULT_EXPR, log, scaled(columns, kLogOfWarp, 1));
}

// A loop that is a few iterations short of whole warps most likely covers the
// interior of a grid. With idle lanes at both its ends, each warp's loads and
// stores start at a cache line. Returns how many lanes that is in all.
tree Margins(tree count) {
  tree lacking = save_expr(
      Apply(BIT_AND_EXPR, Minus(Word(int64_t{0}), count), Word(kWarp - 1)));
  tree is_few =
      ShiftRight(Minus(Word(kWarp + kMostMargins), lacking), kLogOfWarp);
  return Times(lacking, is_few);
}

// The iterations in which the counter is `first`, `first + step` and so on.
tree Interleave(const Interleaver& interleaver, tree counter, tree first,
                int step) {
  std::vector<DeclMap<tree>> iterations(interleaver.width());
  for (size_t i = 0; i < iterations.size(); ++i) {
    iterations[i] = {{counter, Plus(first, Word(i * step))}};
  }
  return interleaver.Build(iterations);
}

}  // namespace

tree GroupWarps(const Interleaver& interleaver, tree iteration, Axis& only,
                Scope& ahead) {
  const int width = interleaver.width();
  tree skipped = Word((width - 1) * kWarp);  // By each group.
  tree groups = ahead.Keep(ShiftRight(only.extent, exact_log2(width * kWarp)));
  tree saved = ahead.Keep(Times(groups, skipped));
  only.extent = ahead.Keep(Minus(only.extent, saved));

  Scope scope;
  tree counter = only.counter;
  tree group = scope.Keep(ShiftRight(counter, kLogOfWarp));
  tree first = scope.Keep(Plus(counter, Times(group, skipped)));
  scope.Add(
      If(Compare(LT_EXPR, group, groups),
         Interleave(interleaver, counter, first, kWarp),
         ListOf(Statements{Assign(counter, Plus(counter, saved)), iteration})));
  return scope.Finish();
}

tree WalkColumn(const Interleaver& interleaver, tree iteration, tree iterations,
                Axis& columns, Axis& rows, Scope& ahead) {
  const auto [column, column_count] = columns;
  const Axis all_rows = rows;
  tree margins = ahead.Keep(Margins(column_count));
  columns.extent = ahead.Keep(Plus(column_count, margins));
  tree log = ahead.Keep(LogOfRows(iterations, columns.extent));
  rows.extent = ahead.Keep(
      Plus(Apply(RSHIFT_EXPR, Minus(all_rows.extent, Word(1)), log), Word(1)));

  Scope walk;
  tree row = rows.counter;
  walk.Add(Assign(row, Apply(LSHIFT_EXPR, row, log)));
  tree left = walk.Declare(integer_type_node);
  walk.Add(Assign(left, Apply(MIN_EXPR, Minus(all_rows.extent, row),
                              Apply(LSHIFT_EXPR, Word(1), log))));
  const auto repeat = [&](int steps, tree code) {
    walk.Add(While(Compare(GE_EXPR, left, Word(steps)),
                   ListOf(Statements{
                       code, Assign(row, Plus(row, Word(steps))),
                       Assign(left, Apply(MINUS_EXPR, left, Word(steps)))})));
  };
  if (interleaver.width() > 1)
    repeat(interleaver.width(), Interleave(interleaver, row, row, 1));
  repeat(1, iteration);
  return ListOf(Statements{
      Assign(column, Minus(column, ShiftRight(margins, 1))),
      If(Compare(LT_EXPR, fold_convert(size_type_node, column), column_count),
         walk.Finish())});
}

}  // namespace libacc::plugin
