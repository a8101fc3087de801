#include "tools/compiler/plugin/loops/report.h"

namespace libacc::plugin {
namespace {

void Print(location_t location, const std::string& text) {
  const expanded_location place = expand_location(location);
  fprintf(stderr, "%s:%d: %s\n", place.file ? place.file : "", place.line,
          text.c_str());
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
  const char* name =
      TREE_CODE(construct) == OACC_KERNELS ? "kernels" : "parallel";
  if (options.report) {
    Print(EXPR_LOCATION(construct), std::string(name) + " construct");
    for (const Loop* loop : loops) {
      Print(loop->location,
            (loop->is_parallel ? "  loop: " : "  loop: seq; ") + loop->remark);
    }
    return;
  }
  if (std::ranges::any_of(loops, &Loop::is_parallel)) return;
  const auto held = std::ranges::find_if(loops, [](const Loop* loop) {
    return loop->claim != Loop::Claim::kSeq && loop->remark != kTooShort;
  });
  if (held == loops.end()) return;
  inform((*held)->location, "this %qs construct runs on one thread: %s", name,
         (*held)->remark.c_str());
}

}  // namespace libacc::plugin
