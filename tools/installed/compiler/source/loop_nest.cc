#include "tools/installed/compiler/source/loop_nest.h"

#include <algorithm>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace libacc::source {
namespace {

constexpr std::string_view kLevels = "gang worker vector";

Level LevelOf(const Clause& clause) {
  if (clause.name == "gang") return Level::kGang;
  if (clause.name == "worker") return Level::kWorker;
  return clause.name == "vector" ? Level::kVector : Level::kNone;
}

// Sizes, as in vector(128), are hints that GCC takes only in `kernels`; and all
// dimensions of gangs are one. That leaves gang(static:).
void DropSizes(Directive& loop, Language language) {
  for (Clause& clause : loop.clauses) {
    if (LevelOf(clause) == Level::kNone) continue;
    for (const std::string& part :
         Split(std::exchange(clause.argument, ""), ',', language)) {
      if (std::string_view rest = part; TakeModifier(rest, "static")) {
        clause.argument = part;
      }
    }
  }
}

// Collapsed loops run the same iterations. GCC's own tiles let the lanes share
// what should be private to each.
void CollapseTile(Directive& loop, Language language) {
  const Clause* const tile = loop.Find("tile");
  if (tile == nullptr) return;
  const size_t depth = Split(tile->argument, ',', language).size();
  loop.Remove("collapse tile");
  loop.clauses.push_back({"collapse", absl::StrCat(depth)});
}

// Nested loops may share a level, each in a dimension of its own. With one
// dimension, the outermost has the level to itself.
void DropTakenLevels(Directive& loop, Level finest_outer_level) {
  if (loop.Find("auto") != nullptr) loop.Remove(kLevels);
  if (loop.Find(kLevels) == nullptr) return;
  std::erase_if(loop.clauses, [&](const Clause& clause) {
    return LevelOf(clause) != Level::kNone &&
           LevelOf(clause) <= finest_outer_level;
  });
  if (loop.Find(kLevels) != nullptr) return;
  loop.Remove("independent seq");
  loop.clauses.push_back({"seq"});
}

// Where code stands between the loops, only those outside it are collapsed.
// The indices of the others stay private.
void ResolveForcedCollapse(Directive& loop, const LoopNest& nest) {
  const auto collapse =
      std::ranges::find(loop.clauses, "collapse", &Clause::name);
  if (collapse == loop.clauses.end()) return;
  std::string_view argument = collapse->argument;
  if (!TakeModifier(argument, "force")) return;
  size_t depth = 0;
  if (!absl::SimpleAtoi(argument, &depth)) depth = nest.indices.size();
  const size_t tight_depth = std::max<size_t>(nest.tight_depth, 1);
  collapse->argument = tight_depth >= nest.indices.size()
                           ? std::string(argument)
                           : absl::StrCat(std::min(depth, tight_depth));
  for (size_t i = tight_depth; i < std::min(depth, nest.indices.size()); ++i) {
    if (nest.indices[i].empty()) continue;
    loop.clauses.push_back({"private", nest.indices[i]});
  }
}

// A loop's own index is private anyway (2.6.1). A private copy of an outer one
// would have no value, which no author means.
std::string DropPrivateIndices(Directive& loop, const LoopNest& nest,
                               const Position& position, Language language) {
  std::string warnings;
  const auto is_index = [&](std::string name) {
    if (language == Language::kFortran) absl::AsciiStrToLower(&name);
    if (name.empty()) return false;
    if (!nest.indices.empty() && name == nest.indices.front()) return true;
    if (std::ranges::count(nest.outer_indices, name) == 0) return false;
    warnings += position.Warning(
        absl::StrCat("'", name,
                     "' is the index of an enclosing loop, so it is left out "
                     "of 'private'"));
    return true;
  };
  for (Clause& clause : loop.clauses) {
    if (clause.name != "private") continue;
    std::vector<std::string> names = Split(clause.argument, ',', language);
    std::erase_if(names, is_index);
    clause.argument = absl::StrJoin(names, ",");
  }
  std::erase(loop.clauses, Clause{"private"});
  return warnings;
}

}  // namespace

Level FinestLevel(const Directive& loop) {
  Level finest = Level::kNone;
  for (const Clause& clause : loop.clauses) {
    finest = std::max(finest, LevelOf(clause));
  }
  return finest;
}

bool IsPlainSeq(const Directive& loop) {
  return !loop.is_combined && loop.Find("private") == nullptr;
}

std::string FitToNest(Directive& loop, const LoopNest& nest,
                      const Position& position, Language language) {
  DropSizes(loop, language);
  DropTakenLevels(loop, nest.finest_outer_level);
  CollapseTile(loop, language);
  ResolveForcedCollapse(loop, nest);
  return DropPrivateIndices(loop, nest, position, language);
}

}  // namespace libacc::source
