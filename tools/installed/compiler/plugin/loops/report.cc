#include "tools/installed/compiler/plugin/loops/report.h"

namespace libacc::plugin {
namespace {

std::string Place(location_t location) {
  const expanded_location place = expand_location(location);
  return std::string(place.file ? place.file : "") + ":" +
         std::to_string(place.line);
}

// What the report says about one construct.
struct Part {
  std::string place;
  std::string kind;
  std::map<std::string, std::string> implicit_data;
  std::vector<std::string> loops;
};

// By file and line. The instances of a template share one.
auto& Parts() {
  static auto& parts = *new std::map<std::pair<std::string, int>, Part>;
  return parts;
}

const char* KindOf(tree construct) {
  return TREE_CODE(construct) == OACC_KERNELS  ? "kernels"
         : TREE_CODE(construct) == OACC_SERIAL ? "serial"
                                               : "parallel";
}

Part& PartOf(tree construct) {
  const expanded_location place = expand_location(EXPR_LOCATION(construct));
  return Parts()
      .try_emplace({place.file ? place.file : "", place.line},
                   Part{Place(EXPR_LOCATION(construct)), KindOf(construct)})
      .first->second;
}

}  // namespace

std::vector<Loop*> InOrderOfText(tree code, Loops& loops) {
  std::vector<Loop*> found;
  Walk(&code, [&](tree* node) {
    if (loops.contains(*node)) found.push_back(&loops.at(*node));
    return Next::kEnter;
  });
  return found;
}

void Report(tree construct, const std::vector<Loop*>& loops,
            const LoopOptions& options) {
  if (options.report) {
    std::vector<std::string>& lines = PartOf(construct).loops;
    for (const Loop* loop : loops) {
      const std::string line =
          Place(loop->location) +
          ":   loop: " + (loop->is_parallel ? "" : "seq; ") + loop->remark;
      // One statement of array syntax has many loops.
      if (std::ranges::count(lines, line) == 0) lines.push_back(line);
    }
    return;
  }
  if (std::ranges::any_of(loops, &Loop::is_parallel)) return;
  const auto held = std::ranges::find_if(loops, [](const Loop* loop) {
    return loop->claim != Loop::Claim::kSeq && loop->remark != kTooShort;
  });
  if (held == loops.end()) return;
  inform((*held)->location, "this %qs construct runs on one thread: %s",
         KindOf(construct), (*held)->remark.c_str());
}

void ReportImplicitData(tree construct,
                        const std::map<std::string, std::string>& clauses) {
  PartOf(construct).implicit_data.insert(clauses.begin(), clauses.end());
}

void PrintReport() {
  for (const auto& [key, part] : Parts()) {
    std::string text = part.place + ": " + part.kind + " construct";
    if (!part.implicit_data.empty()) text += "; implicit";
    for (const auto& [name, clause] : part.implicit_data)
      text.append(" ").append(clause).append("(").append(name).append(")");
    for (const std::string& line : part.loops) text.append("\n").append(line);
    fprintf(stderr, "%s\n", text.c_str());
  }
}

}  // namespace libacc::plugin
