#include "runtime/ptx/single_entry.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {
namespace {

using Blocks = std::vector<size_t>;
using Edges = std::vector<Blocks>;

// Block 0 is the start, and each other begins at a label.
struct Graph {
  std::vector<const Statement*> labels = {nullptr};
  Edges successors;
  Edges predecessors;
};

std::optional<Graph> GraphOf(absl::Span<const Statement> body) {
  Graph graph;
  absl::flat_hash_map<std::string_view, size_t> blocks;
  for (const Statement& s : body) {
    if (s.label.empty()) continue;
    if (!blocks.emplace(s.label, graph.labels.size()).second)
      return std::nullopt;
    graph.labels.push_back(&s);
  }
  graph.successors = graph.predecessors = Edges(graph.labels.size());
  size_t block = 0;
  bool is_reached = true;
  const auto lead_to = [&](size_t next) {
    if (!is_reached) return;
    graph.successors[block].push_back(next);
    graph.predecessors[next].push_back(block);
  };
  for (const Statement& s : body) {
    if (!s.label.empty()) {
      lead_to(block + 1);
      ++block;
      is_reached = true;
    }
    if (s.Is("brx") || (s.Is("bra") && !blocks.contains(s.operand(0))))
      return std::nullopt;
    if (s.Is("bra")) lead_to(blocks.at(s.operand(0)));
    if (s.guard.empty() && (s.Is("bra") || s.Is("ret") || s.Is("exit")))
      is_reached = false;
  }
  return graph;
}

// Takes the blocks that `first` leads to out of `open`. Each comes after all
// that it leads to, but for cycles.
void Take(const Edges& edges, size_t first, std::vector<bool>& open,
          Blocks& taken) {
  if (!open[first]) return;
  open[first] = false;
  for (Blocks path = {first}; !path.empty();) {
    const Blocks& next = edges[path.back()];
    const auto found =
        std::ranges::find_if(next, [&](size_t block) { return open[block]; });
    if (found == next.end()) {
      taken.push_back(path.back());
      path.pop_back();
    } else {
      open[*found] = false;
      path.push_back(*found);
    }
  }
}

std::vector<bool> SetOf(const Graph& graph, const Blocks& blocks) {
  std::vector<bool> set(graph.labels.size());
  for (const size_t block : blocks) set[block] = true;
  return set;
}

// The largest groups of two or more blocks that all lead to each other, by
// Kosaraju's method.
std::vector<Blocks> LoopsAmong(const Graph& graph, const Blocks& blocks) {
  std::vector<bool> open = SetOf(graph, blocks);
  Blocks order;
  for (const size_t block : blocks) Take(graph.successors, block, open, order);
  open = SetOf(graph, blocks);
  std::vector<Blocks> loops;
  for (auto block = order.rbegin(); block != order.rend(); ++block) {
    Blocks loop;
    Take(graph.predecessors, *block, open, loop);
    if (loop.size() > 1) loops.push_back(std::move(loop));
  }
  return loops;
}

// Those of one loop that has several; empty if none has.
Blocks FindEntries(const Graph& graph) {
  std::vector<bool> is_dead(graph.labels.size(), true);
  Blocks live;
  Take(graph.successors, 0, is_dead, live);
  for (std::vector<Blocks> loops = LoopsAmong(graph, live); !loops.empty();) {
    Blocks loop = std::move(loops.back());
    loops.pop_back();
    const std::vector<bool> is_inside = SetOf(graph, loop);
    const auto is_outside = [&](size_t block) {
      return !is_inside[block] && !is_dead[block];
    };
    Blocks entries;
    for (const size_t block : loop) {
      if (std::ranges::any_of(graph.predecessors[block], is_outside))
        entries.push_back(block);
    }
    if (entries.size() > 1) return entries;
    std::erase(loop, entries.front());
    for (Blocks& inner : LoopsAmong(graph, loop))
      loops.push_back(std::move(inner));
  }
  return {};
}

std::string AddHead(std::string_view text, absl::Span<const Statement> body,
                    const Graph& graph, const Blocks& entries) {
  const std::string name = absl::StrCat("libacc_entry", graph.labels.size());
  std::vector<Edit> edits;
  std::string head = absl::StrCat("$", name, ":\n");
  for (size_t i = 1; i < entries.size(); ++i) {
    absl::StrAppend(&head, "setp.eq.u32 %", name, "_is,%", name, ",", i,
                    ";\n@%", name, "_is bra ", graph.labels[entries[i]]->label,
                    ";\n");
  }
  for (size_t i = 0; i < entries.size(); ++i) {
    const Statement& entry = *graph.labels[entries[i]];
    const std::string choose = absl::StrCat("mov.u32 %", name, ",", i, ";\n");
    edits.push_back(
        {entry.text,
         absl::StrCat(choose,
                      i == 0 ? head : absl::StrCat("bra $", name, ";\n"),
                      entry.text)});
    for (const Statement& s : body) {
      if (!s.Is("bra") || s.operand(0) != entry.label) continue;
      const std::string_view start =
          s.text.substr(0, s.operand(0).data() - s.text.data());
      edits.push_back({s.text, absl::StrCat(choose, start, "$", name, ";")});
    }
  }
  return absl::StrCat("\n.reg .u32 %", name, ";\n.reg .pred %", name, "_is;\n",
                      ApplyEdits(text, std::move(edits)));
}

}  // namespace

std::optional<std::string> GiveLoopsOneEntry(std::string_view body) {
  for (std::optional<std::string> changed;;) {
    const auto statements = ParseBody(body);
    const std::optional<Graph> graph =
        statements ? GraphOf(*statements) : std::nullopt;
    const Blocks entries = graph ? FindEntries(*graph) : Blocks();
    if (entries.empty()) return changed;
    changed = AddHead(body, *statements, *graph, entries);
    body = *changed;
  }
}

}  // namespace libacc::ptx
