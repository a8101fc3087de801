#include "runtime/ptx/atomics.h"

#include <algorithm>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "runtime/ptx/retry_loop.h"

namespace libacc::ptx {
namespace {

// In these, <again> is true in a round that follows a failed one. A round that
// leaves %libacc_old equal to <expected> ends the loop.

// The first round does the work and returns the old value. If that was not the
// expected one, the second round succeeds without touching memory: just as if
// its swap had come at the moment of the first round.
constexpr std::string_view kNative = R"(
@!<again> <atom>.<native> %libacc_old,<address>,<operand>;
)";

// If the old value is not needed, the thread need not wait for it. It would for
// a generic address, to hear whether that lies in shared memory.
constexpr std::string_view kNativeAndForget = R"(
.reg .pred %libacc_is_global;
.reg .u64 %libacc_global;
isspacep.global %libacc_is_global,<base>;
cvta.to.global.u64 %libacc_global,<base>;
@%libacc_is_global red.global.<native> [%libacc_global+<offset>],<operand>;
@!%libacc_is_global red.<native> <address>,<operand>;
)";

// A swap that would store the value that the last round saw there need not be
// done. Most threads leave a minimum or a maximum that way.
constexpr std::string_view kUnlessUnchanged = R"(
setp.eq.<bits> %libacc_skip,<desired>,<expected>;
and.pred %libacc_skip,%libacc_skip,<again>;
@!%libacc_skip <swap> %libacc_old,<address>,<expected>,<desired>;
)";

// atom.add.f32 flushes subnormal inputs and results. Beside an addend of
// 2^-100 or more, such an input is rounded away and no such result can arise.
constexpr std::string_view kNativeIfLarge = R"(
.reg .f32 %libacc_size;
abs.f32 %libacc_size,<operand>;
setp.ge.f32 %libacc_skip,%libacc_size,0f0D800000;
@!%libacc_skip bra <label>_small;
<kNative>
bra <label>_done;
<label>_small:
<kUnlessUnchanged>
<label>_done:
)";

// All lanes of a long vector reach their reduction together, and use nothing
// that the loop returns. So each warp combines its values and sends one lane.
// The others go round with it: below sm_70 nothing could bring them together
// again.
constexpr std::string_view kWarpFirst = R"(
.reg .<bits> %libacc_mine;
.reg .<bits> %libacc_other;
.reg .<bits> %libacc_guess;
.reg .<bits> %libacc_seen;
.reg .b32 %libacc_low;
.reg .b32 %libacc_high;
.reg .pred %libacc_sent;
.reg .pred %libacc_failed;
mov.<bits> %libacc_mine,<operand>;
<shuffles>
mov.u32 %libacc_low,%tid.x;
and.b32 %libacc_low,%libacc_low,31;
setp.eq.u32 %libacc_sent,%libacc_low,0;
mov.<bits> %libacc_seen,<expected>;
<label>_retry:
mov.<bits> %libacc_guess,%libacc_seen;
<opcode> %libacc_other,%libacc_guess,%libacc_mine;
@%libacc_sent <swap> %libacc_seen,<address>,%libacc_guess,%libacc_other;
setp.ne.<bits> %libacc_failed,%libacc_seen,%libacc_guess;
vote.sync.any.pred %libacc_failed,%libacc_failed,0xffffffff;
@%libacc_failed bra.uni <label>_retry;
)";

constexpr std::string_view kShuffle32 = R"(
shfl.sync.down.b32 %libacc_other,%libacc_mine,<lanes>,31,0xffffffff;
<opcode> %libacc_mine,%libacc_mine,%libacc_other;)";

constexpr std::string_view kShuffle64 = R"(
mov.b64 {%libacc_low,%libacc_high},%libacc_mine;
shfl.sync.down.b32 %libacc_low,%libacc_low,<lanes>,31,0xffffffff;
shfl.sync.down.b32 %libacc_high,%libacc_high,<lanes>,31,0xffffffff;
mov.b64 %libacc_other,{%libacc_low,%libacc_high};
<opcode> %libacc_mine,%libacc_mine,%libacc_other;)";

constexpr std::string_view kRound = R"({
.reg .<bits> %libacc_old;
.reg .pred %libacc_skip;
mov.<bits> %libacc_old,<expected>;
<body>
setp.ne.<bits> <again>,%libacc_old,<expected>;
mov.<bits> <result>,%libacc_old;
})";

// An opcode such as "mul.lo.u32", as "mul.lo" and "u32".
struct Operation {
  explicit Operation(std::string_view opcode)
      : name(opcode.substr(0, opcode.rfind('.'))),
        type(opcode.substr(opcode.rfind('.') + 1)) {}

  bool IsSelection() const { return name == "min" || name == "max"; }
  bool IsBitwise() const {
    return name == "and" || name == "or" || name == "xor";
  }
  bool IsReduction() const {
    return name == "add" || name == "mul" || name == "mul.lo" ||
           IsSelection() || IsBitwise();
  }
  bool HasAtomic() const {
    return name == "add" || (IsInteger(type) && (IsSelection() || IsBitwise()));
  }
  // There is no atom.add.s64, but signs make no difference to a sum.
  std::string Atomic() const {
    return absl::StrCat(name, ".",
                        name == "add" && type == "s64" ? "u64" : type);
  }

  std::string_view name;
  std::string_view type;
};

std::string WarpFirst(int bits) {
  std::string shuffles;
  for (std::string_view lanes : {"16", "8", "4", "2", "1"}) {
    shuffles += absl::StrReplaceAll(bits == 32 ? kShuffle32 : kShuffle64,
                                    {{"<lanes>", lanes}});
  }
  return absl::StrReplaceAll(kWarpFirst, {{"<shuffles>", shuffles}});
}

// Whether the values that the loop sees lead only to its sum and to its test.
bool IgnoresOldValue(absl::Span<const Statement> kernel, const Statement& cas,
                     std::string_view opcode) {
  absl::flat_hash_set<std::string_view> values = {cas.operand(0),
                                                  cas.operand(2)};
  const auto holds_one = [&](std::string_view operand) {
    return std::ranges::any_of(NamesIn(operand), [&](std::string_view name) {
      return values.contains(name);
    });
  };
  while (true) {
    const size_t known = values.size();
    int sums = 0;
    int tests = 0;
    for (const Statement& s : kernel) {
      if (&s == &cas || s.operands.empty()) continue;
      if (std::none_of(s.operands.begin() + 1, s.operands.end(), holds_one) &&
          !(s.operand(0).starts_with('[') && holds_one(s.operand(0)))) {
        continue;
      }
      if (s.Is("setp")) {
        ++tests;
      } else if ((s.Is("mov") || s.opcode == opcode) &&
                 s.operand(0).starts_with('%')) {
        sums += !s.Is("mov");
        values.insert(s.operand(0));
      } else {
        return false;
      }
    }
    if (values.size() == known) {
      return sums == 1 && tests == 1 && !holds_one(cas.operand(1));
    }
  }
}

std::string Native(absl::Span<const Statement> kernel, const Statement& cas,
                   std::string_view opcode) {
  std::string native(kNative);
  const std::optional<MemoryOperand> address =
      ParseMemoryOperand(cas.operand(1));
  if (address && address->base.starts_with('%') && cas.Is("atom.cas") &&
      IgnoresOldValue(kernel, cas, opcode)) {
    native = absl::StrReplaceAll(kNativeAndForget,
                                 {{"<base>", address->base},
                                  {"<offset>", absl::StrCat(address->offset)}});
  }
  if (Operation(opcode).type != "f32") return native;
  return absl::StrReplaceAll(
      kNativeIfLarge,
      {{"<kNative>", native}, {"<kUnlessUnchanged>", kUnlessUnchanged}});
}

// Whether a branch just before the swap may keep some lanes from it.
bool SomeLanesIdle(absl::Span<const Statement> kernel, size_t swap) {
  while (swap > 0 && kernel[--swap].label.empty()) {
    if (kernel[swap].Is("bra")) return true;
  }
  return false;
}

}  // namespace

std::optional<SwapReplacement> ReplaceSwap(absl::Span<const Statement> kernel,
                                           size_t swap,
                                           const PointerAnalysis& pointers) {
  const Statement& cas = kernel[swap];
  const int bits = BitsOf(cas.type());
  if (bits < 32) return std::nullopt;
  const std::optional<RetryLoop> loop = FindRetryLoop(kernel, swap, pointers);
  if (!loop) return std::nullopt;

  const Operation operation(BitsOf(Operation(loop->opcode).type) == bits
                                ? loop->opcode
                                : std::string_view());
  std::string body(kUnlessUnchanged);
  if (operation.IsReduction() && pointers.IsVectorReduction(cas.operand(1)) &&
      !SomeLanesIdle(kernel, swap)) {
    body = WarpFirst(bits);
  } else if (operation.HasAtomic()) {
    body = Native(kernel, cas, loop->opcode);
  }

  const std::string again = absl::StrCat("%libacc_again", swap);
  return SwapReplacement{
      .declarations = absl::StrCat(".reg .pred ", again, ";\nsetp.ne.u32 ",
                                   again, ",0,0;\n"),
      .code = absl::StrReplaceAll(
          absl::StrReplaceAll(kRound, {{"<body>", body}}),
          {{"<again>", again},
           {"<label>", absl::StrCat("$libacc_swap", swap)},
           {"<bits>", cas.type()},
           {"<swap>", cas.opcode},
           {"<atom>", cas.opcode.substr(0, cas.opcode.find(".cas"))},
           {"<native>", operation.Atomic()},
           {"<opcode>", loop->opcode},
           {"<operand>", loop->operand},
           {"<result>", cas.operand(0)},
           {"<address>", cas.operand(1)},
           {"<expected>", cas.operand(2)},
           {"<desired>", cas.operand(3)}}),
      .takes_turns = !operation.HasAtomic() && !operation.IsSelection()};
}

}  // namespace libacc::ptx
