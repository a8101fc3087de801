#include "runtime/ptx/uniform_start.h"

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace libacc::ptx {
namespace {

// These do nothing but set a register, or lead elsewhere.
constexpr std::string_view kHarmless[] = {
    ".local", "abs",  "add",  "and", "bra", "cvt",  "cvta", "div", "fma", "ld",
    "mad",    "max",  "min",  "mov", "mul", "neg",  "not",  "or",  "rem", "set",
    "shl",    "selp", "setp", "shr", "sub", "vadd", "vsub", "xor"};

// Rules out the special registers that differ between lanes, or over time.
bool IsSameInAllLanes(std::string_view name) {
  if (absl::ConsumePrefix(&name, "%r") || absl::ConsumePrefix(&name, "%ar")) {
    return std::ranges::all_of(name, absl::ascii_isdigit);
  }
  return !name.starts_with('%') || name.starts_with(kFrame) ||
         name == kBlockParameter || name == "%ctaid" || name == "%nctaid" ||
         name == "%ntid";
}

bool IsBroadcast(const Statement& s) {
  return s.Is("shfl.sync.idx") && s.operand(0) == s.operand(1) &&
         s.operand(2) == "0";
}

// The *start* is the code that no path reaches through a statement that has an
// effect, or that tells one lane from another.
class StartFinder {
 public:
  StartFinder(absl::Span<const Statement> kernel,
              const PointerAnalysis& pointers)
      : kernel_(kernel), pointers_(pointers), is_later_(kernel.size()) {}

  std::vector<bool> Run() {
    std::vector<bool> needless(kernel_.size());
    if (!FindLaneTest() || !FindLabels()) return needless;
    for (bool changed = true; changed;) {
      changed = false;
      for (size_t i = 0; i < kernel_.size(); ++i) {
        if (is_later_[i] || IsUniform(i)) continue;
        MarkFrom(i);
        changed = true;
      }
    }
    for (size_t i = 0; i < kernel_.size(); ++i) {
      if (is_later_[i]) continue;
      const Statement& s = kernel_[i];
      needless[i] = SkipsOtherLanes(s) || IsBroadcast(s) || s.Is("bar.warp") ||
                    CopiesFrame(i);
    }
    return needless;
  }

 private:
  // mov.u32 %x,%tid.x; setp.ne.u32 %other_lane,%x,0;
  bool FindLaneTest() {
    for (; lane_test_ + 1 < kernel_.size(); ++lane_test_) {
      const Statement& read = kernel_[lane_test_];
      if (read.operand(1) != "%tid.x") continue;
      const Statement& test = kernel_[lane_test_ + 1];
      other_lane_ = test.operand(0);
      return read.operand(0) == "%x" && test.opcode == "setp.ne.u32" &&
             test.operand(1) == "%x" && test.operand(2) == "0";
    }
    return false;
  }

  // False unless it is clear where each branch leads.
  bool FindLabels() {
    for (size_t i = 0; i < kernel_.size(); ++i) {
      const std::string_view label = kernel_[i].label;
      if (!label.empty() && !labels_.emplace(label, i).second) return false;
    }
    return std::ranges::all_of(kernel_, [&](const Statement& s) {
      return s.Is("bra") ? labels_.contains(s.operand(0)) : !s.Is("brx");
    });
  }

  bool SkipsOtherLanes(const Statement& s) const {
    return s.Is("bra") && s.guard == other_lane_ && !s.guard_negated;
  }

  // At the start, the frame has nothing in it yet.
  bool CopiesFrame(size_t index) const {
    return EndsFrameBroadcast(kernel_, index) &&
           pointers_.IsInFrame(kernel_[index].operand(0));
  }

  bool IsUniform(size_t index) const {
    const Statement& s = kernel_[index];
    if (!s.label.empty() || index == lane_test_ || index == lane_test_ + 1) {
      return true;
    }
    // What it skips lies on a path to its label.
    if (SkipsOtherLanes(s)) return !is_later_[labels_.at(s.operand(0))];
    if (s.guard == other_lane_ || s.Has("volatile")) return false;
    if (IsBroadcast(s) || s.Is("bar.warp") || CopiesFrame(index)) return true;
    const auto is_same = [&](std::string_view operand) {
      return operand != other_lane_ &&
             std::ranges::all_of(NamesIn(operand), IsSameInAllLanes);
    };
    return std::ranges::any_of(kHarmless,
                               [&](std::string_view op) { return s.Is(op); }) &&
           std::ranges::all_of(s.operands, is_same);
  }

  void MarkFrom(size_t first) {
    for (std::vector<size_t> pending = {first}; !pending.empty();) {
      size_t i = pending.back();
      pending.pop_back();
      for (; i < kernel_.size() && !is_later_[i]; ++i) {
        is_later_[i] = true;
        const Statement& s = kernel_[i];
        if (s.Is("bra")) pending.push_back(labels_.at(s.operand(0)));
        if (s.guard.empty() && (s.Is("bra") || s.Is("ret"))) break;
      }
    }
  }

  const absl::Span<const Statement> kernel_;
  const PointerAnalysis& pointers_;
  size_t lane_test_ = 0;
  std::string_view other_lane_;  // True in all lanes but the first.
  absl::flat_hash_map<std::string_view, size_t> labels_;
  std::vector<bool> is_later_;  // Than the start.
};

}  // namespace

std::vector<bool> FindNeedlessBroadcasts(absl::Span<const Statement> kernel,
                                         const PointerAnalysis& pointers) {
  return StartFinder(kernel, pointers).Run();
}

}  // namespace libacc::ptx
