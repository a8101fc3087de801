// What the rewriter concludes, and above all what it leaves alone. That the
// new code computes the same is tested by running it, in tests/kernels.

#include "runtime/ptx/rewrite.h"

#include <fstream>
#include <sstream>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/ptx/convergence.h"
#include "runtime/ptx/gang_size.h"

namespace libacc::ptx {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr char kPreamble[] = ".version 6.0\n.target sm_30\n";

// Slots 0 and 1 are in %a and %b.
KernelFacts FactsOf(std::string_view body, std::string_view library = "") {
  const std::string kernel = absl::StrCat(
      kPreamble, ".entry k (.param .u64 %in_ar0) {",
      "ld.param.u64 %ar0,[%in_ar0]; ld.u64 %a,[%ar0]; ld.u64 %b,[%ar0+8];",
      body, "ret; }");
  return Rewrite({kernel, absl::StrCat(kPreamble, library)}, {"k"})
      .kernels.at("k");
}

// The depths at which slots 0 and 1 are written, such as "0123/1".
std::string Written(std::string_view body) {
  const Places written = FactsOf(body).written;
  std::string depths;
  for (size_t slot : {0, 1}) {
    for (size_t depth = 0; depth < Places::kDepths; ++depth) {
      if (written.Contains(slot, depth)) absl::StrAppend(&depths, depth);
    }
    if (slot == 0) depths += "/";
  }
  return depths;
}

// testdata/sum.ptx, with one change.
RewrittenImage Sum(std::string_view from = "ret;",
                   std::string_view to = "ret;") {
  std::stringstream text;
  text << std::ifstream("runtime/ptx/testdata/sum.ptx").rdbuf();
  EXPECT_THAT(text.str(), HasSubstr(std::string(from)));
  return Rewrite({absl::StrReplaceAll(text.str(), {{from, to}})}, {"sum"});
}

TEST(SharedBuffers, AreAlignedForASwapOfEightBytes) {
  const RewrittenImage image = Rewrite(
      {absl::StrCat(kPreamble, ".shared .align 4 .u8 __worker_red[16];")}, {});
  EXPECT_THAT(image.objects[0], HasSubstr(".align 8 .u8 __worker_red"));
}

TEST(Writes, FollowAddressesThroughRegisters) {
  EXPECT_EQ(Written("ld.u32 %x,[%a]; ld.f64 %y,[%b+8];"), "/");
  EXPECT_EQ(Written("add.u64 %p,%b,16; st.u32 [%p],1;"), "/0");
  EXPECT_EQ(Written("selp.u64 %p,%a,%b,%q; st.u32 [%p],1;"), "0/0");
  EXPECT_EQ(Written("mov.b64 {%l,%h},%a; shfl.sync.idx.b32 %l,%l,0,31,-1;"
                    "mov.b64 %p,{%l,%h}; atom.add.u32 %x,[%p],1;"),
            "0/");
  EXPECT_EQ(Written("$L: st.u32 [%p],1; mov.u64 %p,%q; mov.u64 %q,%a; bra $L;"),
            "0/");
}

TEST(Writes, TellACellFromItsArray) {
  EXPECT_EQ(Written("ld.u64 %p,[%a]; st.f64 [%p+8],%x;"), "1/");
  EXPECT_EQ(Written("ld.u64 %p,[%a]; ld.u64 %q,[%p]; st.u8 [%q],0;"), "2/");
}

TEST(Writes, FollowAddressesThroughTheFrame) {
  const std::string saved = "st.u64 [%frame],%a; st.u64 [%frame+8],%b;";
  EXPECT_EQ(Written(saved), "/");
  EXPECT_EQ(Written(saved + "ld.u64 %p,[%frame+8]; st.u32 [%p],1;"), "/0");
  EXPECT_EQ(Written(saved + "ld.v2.u64 %v,[%frame]; st.u32 [%v.y],1;"), "0/0");
  EXPECT_EQ(
      Written(saved + "add.u64 %f,%frame,%i; ld.u64 %p,[%f]; st.u32 [%p],1;"),
      "0/0");
  EXPECT_EQ(Written(saved + "st.param.u64 [%out],%frame;"), "0123/0123");
}

TEST(Writes, IncludeAllThatEscapes) {
  EXPECT_EQ(Written("st.u64 [%b],%a;"), "0123/0");
  EXPECT_EQ(Written("st.param.u64 [%out],%b; call f,(%out);"), "/0123");
  EXPECT_EQ(Written("atom.exch.b64 %x,[g],%a;"), "0123/");
  EXPECT_EQ(Written("st.u64 [g],%ar0;"), "0123/0123");
  EXPECT_EQ(Written("red.add.u32 [%a],1;"), "0123/");
  EXPECT_EQ(Written("add.u64 %p,%ar0,%i; ld.u64 %q,[%p]; st.u32 [%q],1;"),
            "0/0");
}

TEST(Writes, IncludeWhatMustBeInGlobalMemory) {
  EXPECT_EQ(Written("ld.global.u32 %x,[%a];"), "0/");
  EXPECT_EQ(Written("cvta.to.global.u64 %p,%b;"), "/0");
}

TEST(Writes, IgnoreBroadcasts) {
  EXPECT_EQ(Written("cvta.shared.u64 %s,__oacc_bcast; st.u64 [%s],%ar0;"
                    "st.u64 [%s+8],%a; ld.u64 %a,[%s+8]; st.u32 [%a],1;"),
            "0/");
}

TEST(Effects, DecideTheEnding) {
  const char library[] =
      ".func pure { ret; } .func stop { trap; exit; } .func leave { exit; }"
      ".func say { call (%r),vprintf,(%x); } .func deep { call say; call deep; "
      "}";
  const auto ending = [&](const char* body) {
    return FactsOf(body, library).ending;
  };
  EXPECT_EQ(ending("call pure; call stop;"), Ending::kReported);
  EXPECT_EQ(ending("call deep;"), Ending::kNeedsDriver);
  EXPECT_EQ(ending("call leave;"), Ending::kMayGoUnnoticed);
  EXPECT_EQ(ending("@%p trap; exit;"), Ending::kMayGoUnnoticed);
  EXPECT_EQ(ending("call (%r),%a,(%x),prototype;"), Ending::kMayGoUnnoticed);
}

TEST(Effects, DecideWhetherGangsMayShareABlock) {
  const char library[] =
      ".func pure { ret; } .func gang { mov.u32 %x,%ctaid.x; }"
      ".func waits { bar.sync 0; }";
  EXPECT_TRUE(FactsOf("bar.warp.sync -1; call pure;", library).packable);
  for (const char* body :
       {"call gang;", "call waits;", "call unknown;", "barrier.sync 0;",
        "cvta.shared.u64 %p,s;", "mov.u32 %x,%tid.z;", "mov.u32 %x,%warpid;"}) {
    EXPECT_FALSE(FactsOf(body, library).packable) << body;
  }
}

TEST(RetryLoops, BecomeNativeAtomics) {
  const RewrittenImage image = Sum();
  EXPECT_THAT(image.objects[0], HasSubstr("red.global.add.f64"));
  EXPECT_THAT(image.objects[0], Not(HasSubstr("atom.cas")));
  EXPECT_EQ(image.kernels.at("sum").contention, Contention::kAtomic);
}

TEST(RetryLoops, FetchTheOldValueIfItIsUsed) {
  for (const char* use :
       {"st.f64 [g],%old; ret;", "st.f64 [g],%new; ret;",
        "setp.gt.f64 %q,%old,%new; ret;", "add.f64 %z,%new,%mine; ret;"}) {
    EXPECT_THAT(Sum("ret;", use).objects[0], HasSubstr("atom.add.f64")) << use;
  }
}

// A kernel whose first lane runs `start` alone, and then hands on %r1.
std::string WithStart(std::string_view start, std::string_view rest = "") {
  return Rewrite({absl::StrCat(kPreamble, ".entry k (.param .u64 %in_ar0) {",
                               "ld.param.u64 %ar0,[%in_ar0]; mov.u32 "
                               "%x,%tid.x; setp.ne.u32 %r9,%x,0;",
                               "$top: @%r9 bra $all;", start,
                               "$all: shfl.sync.idx.b32 %r1,%r1,0,31,-1;",
                               "st.u32 [g],%r1;", rest, "ret; }")},
                 {"k"})
      .objects[0];
}

TEST(Start, RunsInAllLanesIfItOnlyComputes) {
  const std::string text =
      WithStart("ld.u32 %r2,[g]; add.u32 %r1,%r2,%ctaid.x;");
  EXPECT_THAT(text, Not(HasSubstr("bra $all")));
  EXPECT_THAT(text, Not(HasSubstr("shfl")));
}

TEST(Start, StaysWithOneLaneOtherwise) {
  for (const std::string& text :
       {WithStart("st.u32 [g],1;"), WithStart("atom.add.u32 %r1,[g],1;"),
        WithStart("call f;"), WithStart("mov.u32 %r1,%laneid;"),
        WithStart("ld.volatile.u32 %r1,[g];"),
        WithStart("ld.u32 %r1,[g];", "@%r3 bra $top;")}) {
    EXPECT_THAT(text, HasSubstr("@%r9 bra $all"));
    EXPECT_THAT(text, HasSubstr("shfl"));
  }
}

TEST(Constants, AreTheLoadsThroughTheFirstSlotOfAMarkedKernel) {
  const std::string loads = "ld.u32 %n,[%a]; ld.f64 %x,[%a+16];";
  const std::string mark = "// accx captured \n";
  EXPECT_EQ(FactsOf(loads).packet.constants, 0);
  EXPECT_EQ(FactsOf(mark + loads).packet.constants, 3);
  EXPECT_EQ(FactsOf(mark + loads + "add.u64 %a,%a,8;").packet.constants, 0);
  EXPECT_FALSE(FactsOf(mark + loads + "ld.u32 %m,[%b];").needs_block);
  EXPECT_TRUE(FactsOf(mark + loads + "ld.u64 %p,[%b];").needs_block);
  EXPECT_TRUE(FactsOf(mark + loads + "st.u32 [%b],1;").needs_block);
  EXPECT_THAT(WithStart(mark + "ld.u64 %r2,[%ar0]; ld.u32 %r1,[%r2];"),
              Not(HasSubstr("[%ar0]")));
}

TEST(RetryLoops, KeepTheirSwapUnlessTheOperationIsExactlyNative) {
  for (const char* other :
       {"mul.f64 %new,%mine,%old;", "add.rz.f64 %new,%mine,%old;",
        "add.f64 %new,%old,%old;", "sub.f64 %new,%mine,%old;",
        "fma.rn.f64 %new,%mine,%mine,%old;",
        "add.f64 %mine,%mine,%mine; add.f64 %new,%mine,%old;",
        "add.f64 %new,%mine,%old; mov.f64 %mine,%new;"}) {
    const RewrittenImage image = Sum("add.f64 %new,%mine,%old;", other);
    EXPECT_THAT(image.objects[0], Not(HasSubstr(".add.f64"))) << other;
    EXPECT_EQ(image.kernels.at("sum").contention, Contention::kTakingTurns);
  }
}

TEST(RetryLoops, AreLeftAloneUnlessTheRetryIsCertain) {
  const std::pair<const char*, const char*> changes[] = {
      {"@ %p bra.uni $L2;", ""},
      {"@ %p bra.uni $L2;", "@ ! %p bra.uni $L2;"},
      {"@ %p bra.uni $L2;", "@ %q ret; @ %p bra.uni $L2;"},
      {"mov.u64 %expected,%seen;", ""},
      {"$L2:", "$L2: add.u64 %address,%address,8;"},
      {"$L2:", "$L2: st.u32 [%cell],0;"},
      {"$L2:", "$L2: ld.f64 %mine,[%cell];"},
      {"$L2:", "$L2: call f;"},
      {"setp.ne.u64 %failed", "setp.lt.u64 %failed"},
      {"setp.ne.u64 %failed", "setp.ne.f64 %failed"},
      {"%flag,%flag,0,31", "%flag,%flag,1,31"},
  };
  for (const auto& [from, to] : changes) {
    EXPECT_THAT(Sum(from, to).objects[0], Not(HasSubstr("%libacc_again")))
        << from << " -> " << to;
  }
}

TEST(Formula, IsShorterAndTheSameOnceSimplified) {
  using enum Formula::Operation;
  Formula formula = {{{kBlock},
                      {.constant = 200},
                      {kAdd, 8, true, 1, 1},  // Wraps to -112.
                      {kWorkers},
                      {kMultiply, 64, true, 3, 2},
                      {kLoad, 64, true, 1, 1},
                      {kSubtract, 64, true, 4, 5}}};
  const auto load = [](uint64_t address, size_t) { return address + 1; };
  EXPECT_EQ(formula.Evaluate({0, 3, 32, load}), -537);
  formula.Simplify();
  EXPECT_EQ(formula.steps.size(), 6);
  EXPECT_EQ(formula.Evaluate({0, 3, 32, load}), -537);

  Formula undefined = {{{.constant = 0}, {kDivide}}};
  undefined.Simplify();
  EXPECT_EQ(undefined.Evaluate({0, 3, 32, load}), std::nullopt);
}

TEST(UsefulGangs, FollowFromTheArguments) {
  const Formula formula = *Sum().kernels.at("sum").useful_gangs;
  const auto gangs_for = [&](std::optional<uint64_t> n) {
    const auto load = [&](uint64_t address, size_t) {
      return address == 108 ? 200 : address == 200 ? n : std::nullopt;
    };
    return formula.Evaluate({100, 1, 32, load});
  };
  EXPECT_EQ(gangs_for(32), 1);
  EXPECT_EQ(gangs_for(33), 2);
  EXPECT_EQ(gangs_for(1 << 20), 1 << 15);
  EXPECT_EQ(gangs_for(static_cast<uint32_t>(-1000)), 1);
  EXPECT_EQ(gangs_for(std::nullopt), std::nullopt);
}

TEST(UsefulGangs, AreUnknownIfTheLengthHasTwoSources) {
  const KernelFacts facts =
      Sum("$L1:", "$L1: @%p mov.u32 %n,7;").kernels.at("sum");
  EXPECT_TRUE(facts.has_gang_loop);
  EXPECT_FALSE(facts.useful_gangs.has_value());
  EXPECT_FALSE(Sum("%nctaid.x", "4").kernels.at("sum").has_gang_loop);
}

TEST(Reach, IsTheLengthAndAShareForEachGang) {
  const auto load = [](uint64_t, size_t) {
    return std::optional<uint64_t>(1000);
  };
  EXPECT_EQ(Sum().kernels.at("sum").reach->Evaluate({0, 1, 32, load}),
            1031 + 32 * KernelFacts::kMostGangs);
}

TEST(Reach, IsUnknownIfTheLengthPassesThroughTheFrame) {
  const KernelFacts facts =
      Sum("ld.u32 %n,[%cell];",
          "ld.u32 %m,[%cell]; st.u32 [%frame],%m; ld.u32 %n,[%frame];")
          .kernels.at("sum");
  EXPECT_TRUE(facts.useful_gangs.has_value());
  EXPECT_FALSE(facts.reach.has_value());
}

TEST(Rewrite, RaisesOnlyAnOldTarget) {
  EXPECT_THAT(Sum().objects[0], HasSubstr(".target sm_60"));
  EXPECT_THAT(Sum("sm_30", "sm_80").objects[0], HasSubstr(".target sm_80"));
}

TEST(Rewrite, LeavesAloneWhatItDoesNotUnderstand) {
  const std::pair<const char*, const char*> changes[] = {
      {".version 6.0", ".version 3.1"},
      {"%in_ar0)", "%in_ar0, .param .u64 %in_ar1)"},
      {".entry sum", ".entry other"},
      {"ret;", "mov.u64 %cell,%in_ar0; ret;"},
      {"ret;", "ld.shared::cta.u32 %x,[s]; ret;"},
      {"ret;", "ret"},
      {"ret;", "{ ret;"},
      {"ret;", "/* ret;"},
  };
  for (const auto& [from, to] : changes) {
    const RewrittenImage image = Sum(from, to);
    EXPECT_TRUE(image.kernels.empty()) << to;
    EXPECT_THAT(image.objects[0], Not(HasSubstr("libacc"))) << to;
  }
}

TEST(KeepLanesTogether, RaisesTheTargetIfTheGpuAllows) {
  const std::string text =
      absl::StrCat(kPreamble, ".entry k () {\n// joining 4;\nret;}");
  EXPECT_THAT(KeepLanesTogether({text}, 9)[0],
              AllOf(HasSubstr("sm_70"),
                    HasSubstr("bar.warp.sync 0xffffffff;\n// joining")));
  EXPECT_THAT(KeepLanesTogether({text}, 6)[0], HasSubstr("sm_30"));
}

TEST(KeepLanesTogether, LeavesOtherObjectsAlone) {
  for (const std::string text :
       {".version 6.0 .target sm_30 .func f () {ret;}",
        ".version 7.0 .target sm_80 .func f () {bar.warp.sync -1;}",
        ".version 3.1 .target sm_30 .func f () {bar.sync 0;\n// joining "
        "4;\n}"}) {
    EXPECT_EQ(KeepLanesTogether({text}, 9)[0], text);
  }
}

TEST(KeepLanesTogether, GivesEachLoopOneEntry) {
  const auto edited = [](std::string_view code) {
    return KeepLanesTogether(
        {absl::StrCat(kPreamble, ".func f () {bar.warp.sync -1;", code,
                      "ret;}")},
        9)[0];
  };
  EXPECT_THAT(edited("A: B: @%p bra B; @%q bra A;"), Not(HasSubstr("entry")));
  for (const char* code :
       {"@%p bra B; A: nop; B: @%q bra A;",
        "OUTER: @%p bra B; A: nop; B: @%q bra A; @%r bra OUTER;"}) {
    const std::string once = edited(code);
    EXPECT_THAT(once, HasSubstr("@%q bra $libacc_entry"));
    EXPECT_EQ(KeepLanesTogether({once}, 9)[0], once);
  }
}

TEST(Effects, TellWhetherAnAddressMayBeStored) {
  const auto stores = [](const char* code) {
    return FactsOf(code).may_store_address;
  };
  EXPECT_TRUE(stores("ld.u64 %a,[%p]; add.u64 %b,%a,8; st.u64 [%q],%b;"));
  EXPECT_TRUE(stores("cvta.global.u64 %a,table; st.v2.u64 [%q],{%n,%a};"));
  EXPECT_TRUE(stores("ld.u64 %a,[%p]; atom.exch.b64 %b,[%q],%a;"));
  EXPECT_FALSE(stores("ld.u64 %c,[%a]; add.u64 %d,%c,1; st.u64 [%a],%d;"));
  EXPECT_TRUE(stores("ld.u64 %c,[%a]; add.u64 %d,%c,%b; st.u64 [%a],%d;"));
  EXPECT_TRUE(stores(
      "ld.u64 %c,[%a]; add.u64 %a,%a,8; add.u64 %d,%c,1; st.u64 [%a],%d;"));
  EXPECT_FALSE(stores("ld.f64 %a,[%p]; st.f64 [%q],%a;"));
  EXPECT_FALSE(stores("mul.lo.u64 %c,%a,%a; st.u64 [%b],%c;"));
  EXPECT_FALSE(stores("ld.u64 %a,[%p]; st.u64 [%frame+8],%a;"));
}

TEST(DeclareGangSizes, MarksTheDefinitionsOfThoseKernels) {
  EXPECT_THAT(
      DeclareGangSizes({".entry a (); .entry a () {ret;} .entry b () {ret;}"},
                       {{"a", 512}}),
      ElementsAre(".entry a (); .entry a () \n.maxntid 512,1,1\n{ret;} "
                  ".entry b () {ret;}"));
}

}  // namespace
}  // namespace libacc::ptx
