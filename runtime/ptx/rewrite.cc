#include "runtime/ptx/rewrite.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "runtime/ptx/atomics.h"
#include "runtime/ptx/constants.h"
#include "runtime/ptx/effects.h"
#include "runtime/ptx/kernel_frame.h"
#include "runtime/ptx/pointers.h"
#include "runtime/ptx/slice.h"
#include "runtime/ptx/syntax.h"
#include "runtime/ptx/uniform_start.h"

namespace libacc::ptx {
namespace {

using Names = absl::flat_hash_set<std::string_view>;

constexpr std::string_view kGccParameters = ".param .u64 %in_ar0";

// The oldest target with atom.add.f64.
constexpr int kOldestTarget = 60;

// $0 = $1 / $2. That is a long call, and most often each thread's share is 1.
constexpr std::string_view kShareOfGang = R"({
.reg .pred %libacc_is_one;
.reg .pred %libacc_rises;
.reg .s64 %libacc_rest;
sub.s64 %libacc_rest,$1,$2;
setp.lt.u64 %libacc_is_one,%libacc_rest,$2;
setp.gt.s64 %libacc_rises,$2,0;
and.pred %libacc_is_one,%libacc_is_one,%libacc_rises;
@%libacc_is_one mov.s64 $0,1;
@!%libacc_is_one div.s64 $0,$1,$2;
})";

// Every launch pays for the whole packet, and the arguments' size is not known
// yet. This is room for a descriptor or a few scalars with each slot; or, where
// one slot holds a struct of them all, for a little more with each of its
// words.
PacketLayout ChoosePacket(const PointerAnalysis& pointers) {
  constexpr size_t kMost = PacketLayout::kMaxCapacity;
  const size_t slots = std::min(pointers.slots_used(), kMost);
  const size_t words = std::min(pointers.widest_pointee(), kMost);
  return {std::min(16 + std::max(6 * slots, 3 * (slots + words)), kMost)};
}

Ending EndingOf(const Effects& effects) {
  if (effects.exits) return Ending::kMayGoUnnoticed;
  return effects.calls_driver ? Ending::kNeedsDriver : Ending::kReported;
}

bool LoadsBlock(const Statement& s) {
  return s.opcode == "ld.param.u64" && s.guard.empty() &&
         s.operand(1) == "[%in_ar0]";
}

// Whether the parameter is only ever loaded, and whole.
bool OnlyLoadsBlock(absl::Span<const Statement> kernel) {
  return std::ranges::all_of(kernel, [](const Statement& s) {
    return LoadsBlock(s) || !absl::StrContains(s.text, kBlockParameter);
  });
}

bool HasFrame(absl::Span<const Statement> kernel) {
  return std::ranges::any_of(kernel,
                             [](const Statement& s) { return s.Is(".local"); });
}

// The labels that a path from them leads back to, but for those where a swap is
// tried again.
int CountLoops(absl::Span<const Statement> kernel) {
  absl::flat_hash_map<std::string_view, size_t> labels;
  int swaps = 0;
  for (size_t i = 0; i < kernel.size(); ++i) {
    labels[kernel[i].label] = i;
    swaps += kernel[i].Is("atom") && kernel[i].Has("cas");
  }
  // A search in depth; a statement is open while its successors are searched.
  enum State : uint8_t { kNew, kOpen, kDone };
  std::vector<State> states(kernel.size() + 1, kNew);
  states.back() = kDone;
  absl::flat_hash_set<size_t> heads;
  for (std::vector<size_t> pending = {0}; !pending.empty();) {
    const size_t i = pending.back();
    if (states[i] != kNew) {
      states[i] = kDone;
      pending.pop_back();
      continue;
    }
    states[i] = kOpen;
    const auto follow = [&](size_t next) {
      if (states[next] == kOpen) heads.insert(next);
      if (states[next] == kNew) pending.push_back(next);
    };
    const Statement& s = kernel[i];
    if (s.Is("bra")) follow(labels[s.operand(0)]);
    if (!s.guard.empty() || !(s.Is("bra") || s.Is("ret"))) follow(i + 1);
  }
  return static_cast<int>(heads.size()) - swaps;
}

class KernelRewriter {
 public:
  KernelRewriter(absl::Span<const Statement> kernel, const Effects& effects,
                 bool has_captured, std::vector<Edit>& edits)
      : kernel_(kernel),
        pointers_(kernel),
        slicer_(kernel, pointers_),
        constants_(has_captured ? FindConstants(kernel) : Constants()),
        dropped_(FindNeedlessBroadcasts(kernel, pointers_)),
        edits_(edits) {
    for (size_t index : constants_.detours) dropped_[index] = true;
    facts_.needs_block = constants_.detours.empty();
    facts_.packet = ChoosePacket(pointers_);
    facts_.packet.constants = constants_.words;
    facts_.written = pointers_.written();
    facts_.ending = EndingOf(effects);
    facts_.may_store_address = effects.stores_address;
    facts_.packable = !effects.uses_block && !effects.callee_reads_gang;
    facts_.has_gang_loop =
        slicer_.has_gang_loop() && !effects.callee_reads_gang;
    if (facts_.has_gang_loop) facts_.useful_gangs = slicer_.UsefulGangs();
    // Each further gang might have a firstprivate array to copy.
    if (facts_.has_gang_loop && !effects.calls && !HasFrame(kernel)) {
      facts_.reach = slicer_.Reach(KernelFacts::kMostGangs);
    }
    facts_.has_tuned_loops =
        has_captured &&
        std::ranges::all_of(slicer_.divisions(), [](const Statement* s) {
          return s->opcode == "div.s64";
        });
    facts_.long_iterations = effects.calls || CountLoops(kernel) > 1;
  }

  KernelFacts Rewrite(std::string_view body) && {
    for (size_t i = 0; i < kernel_.size(); ++i) RewriteStatement(i);
    edits_.push_back({body.substr(0, 0),
                      absl::StrCat(Prologue(facts_.packet), declarations_)});
    if (reports()) {
      edits_.push_back({body.substr(body.size()), Epilogue(facts_.packet)});
    }
    return std::move(facts_);
  }

 private:
  bool reports() const { return facts_.ending != Ending::kMayGoUnnoticed; }

  void RewriteStatement(size_t index) {
    const Statement& s = kernel_[index];
    if (dropped_[index]) {
      edits_.push_back({s.text, ""});
    } else if (const auto load = constants_.loads.find(index);
               load != constants_.loads.end()) {
      edits_.push_back({s.opcode, absl::StrCat("ld.param.", s.type())});
      edits_.push_back({s.operand(1), ConstantAt(facts_.packet, load->second)});
    } else if (constants_.slots.contains(index)) {
      edits_.push_back({s.text, LoadSlot(facts_.packet, s.operand(0),
                                         constants_.slots.at(index))});
    } else if (constants_.scalars.contains(index)) {
      edits_.push_back(
          {s.text,
           LoadScalar(facts_.packet, s.type(), s.operand(0),
                      NamesIn(s.operand(1))[0], constants_.scalars.at(index))});
    } else if (facts_.has_tuned_loops && s.guard.empty() &&
               std::ranges::count(slicer_.divisions(), &s) > 0) {
      edits_.push_back({s.text, absl::Substitute(kShareOfGang, s.operand(0),
                                                 s.operand(1), s.operand(2))});
    } else if (LoadsBlock(s)) {
      edits_.push_back({s.text, absl::StrCat("mov.u64 ", s.operand(0), ",",
                                             kBlockRegister, ";")});
    } else if (s.Is("ret") && reports()) {
      edits_.push_back({s.opcode, absl::StrCat("bra ", kEpilogueLabel)});
    } else if (s.Is("atom")) {
      RewriteAtomic(index);
    } else if (facts_.packable) {
      RenumberGangs(s);
    }
  }

  void RenumberGangs(const Statement& s) {
    for (std::string_view operand : s.operands) {
      if (operand == "%ctaid.x") {
        edits_.push_back({operand, std::string(kGangRegister)});
      } else if (operand == "%nctaid.x") {
        edits_.push_back({operand, std::string(kGangsRegister)});
      }
    }
  }

  void RewriteAtomic(size_t index) {
    const Statement& s = kernel_[index];
    bool takes_turns = s.Has("cas");
    if (s.Has("cas")) {
      if (auto replacement = ReplaceSwap(kernel_, index, pointers_)) {
        declarations_ += replacement->declarations;
        edits_.push_back({s.text, std::move(replacement->code)});
        takes_turns = replacement->takes_turns;
      }
    }
    const std::string_view address = s.operand(1);
    if (!s.Has("shared") && !pointers_.IsShared(address) &&
        slicer_.IsUniform(address)) {
      facts_.contention =
          std::max(facts_.contention, takes_turns ? Contention::kTakingTurns
                                                  : Contention::kAtomic);
    }
  }

  const absl::Span<const Statement> kernel_;
  const PointerAnalysis pointers_;
  const Slicer slicer_;
  const Constants constants_;
  std::vector<bool> dropped_;  // By statement.
  std::vector<Edit>& edits_;
  std::string declarations_;
  KernelFacts facts_;
};

// GCC aligns the buffer of a `float _Complex` reduction to 4 bytes, and swaps 8
// in it. That works in the layout that it expects, but the packet comes
// between.
std::string AlignSharedBuffers(std::string_view text) {
  return absl::StrReplaceAll(text,
                             {{".shared .align 4 ", ".shared .align 8 "}});
}

class ImageRewriter {
 public:
  ImageRewriter(absl::Span<const std::string> texts,
                absl::Span<const std::string> kernel_names)
      : wanted_(kernel_names.begin(), kernel_names.end()) {
    for (const std::string& text : texts) {
      objects_.emplace_back(text, ParseObject(text).value_or(Object()));
      call_graph_.Add(objects_.back().second);
    }
  }

  RewrittenImage Rewrite() && {
    for (const auto& [text, object] : objects_) {
      const bool first = image_.kernels.empty();
      image_.objects.push_back(
          AlignSharedBuffers(ApplyEdits(text, EditsFor(object))));
      if (first && !image_.kernels.empty()) {
        image_.objects.back() += ScratchDefinition();
      }
    }
    return std::move(image_);
  }

 private:
  std::vector<Edit> EditsFor(const Object& object) {
    const std::optional<int> target = TargetOf(object);
    if (!target) return {};
    std::vector<Edit> edits;
    Names rewritten;
    for (const Function& function : object.functions) {
      if (RewriteKernel(function, edits)) rewritten.insert(function.name);
    }
    // Declarations must agree with their definitions.
    for (const Function& function : object.functions) {
      if (rewritten.contains(function.name) &&
          function.parameters == kGccParameters) {
        edits.push_back(
            {function.parameters,
             absl::StrCat(
                 kGccParameters, ", ",
                 PacketParameter(image_.kernels[function.name].packet))});
      }
    }
    if (!rewritten.empty() && *target < kOldestTarget) {
      edits.push_back({object.target, absl::StrCat("sm_", kOldestTarget)});
    }
    return edits;
  }

  bool RewriteKernel(const Function& function, std::vector<Edit>& edits) {
    if (!function.is_kernel || !function.body ||
        function.parameters != kGccParameters ||
        !wanted_.contains(function.name) ||
        image_.kernels.contains(function.name)) {
      return false;
    }
    const auto kernel = ParseBody(*function.body);
    if (!kernel || !OnlyLoadsBlock(*kernel)) return false;
    image_.kernels[function.name] =
        KernelRewriter(*kernel, call_graph_.EffectsOf(*kernel),
                       absl::StrContains(*function.body, kCapturedMark), edits)
            .Rewrite(*function.body);
    return true;
  }

  const Names wanted_;
  std::vector<std::pair<std::string_view, Object>> objects_;
  CallGraph call_graph_;
  RewrittenImage image_;
};

}  // namespace

RewrittenImage Rewrite(absl::Span<const std::string> objects,
                       absl::Span<const std::string> kernel_names) {
  return ImageRewriter(objects, kernel_names).Rewrite();
}

}  // namespace libacc::ptx
