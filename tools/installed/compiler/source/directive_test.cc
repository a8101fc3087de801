// The grammar, and the marker that each directive gets.

#include "tools/installed/compiler/source/directive.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/installed/compiler/source/designator.h"
#include "tools/installed/compiler/source/loop_nest.h"
#include "tools/installed/compiler/source/marking.h"

namespace libacc::source {
namespace {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using ::testing::Field;
using ::testing::HasSubstr;
using Item = marker::Clause;

constexpr Language kC = Language::kC;
constexpr Language kCxx = Language::kCxx;
constexpr Language kFortran = Language::kFortran;

absl::StatusOr<Marking> TryMark(std::string_view text, Language language) {
  const absl::StatusOr<Directive> directive = ParseDirective(text, language);
  if (!directive.ok()) return directive.status();
  return Mark(*directive, {"a", 3}, language);
}

void ExpectMarking(std::string_view text, Language language,
                   const std::vector<Item>& items, std::string_view operands) {
  SCOPED_TRACE(text);
  const absl::StatusOr<Marking> marking = TryMark(text, language);
  ASSERT_TRUE(marking.ok()) << marking.status();
  std::vector<Item> actual;
  for (const marker::Item& item : marking->marker.items) {
    actual.push_back(item.clause);
  }
  EXPECT_THAT(actual, ElementsAreArray(items));
  EXPECT_EQ(absl::StrJoin(marking->operands, ";",
                          [](std::string* out, const Operand& operand) {
                            *out += operand.text;
                          }),
            operands);
}

std::string Remainder(std::string_view text, Language language = kC,
                      const LoopNest& nest = {}) {
  Directive directive = ParseDirective(text, language).value();
  if (directive.has_loop()) FitToNest(directive, nest, {}, language);
  return RemainderForGcc(directive);
}

TEST(MarkingTest, PutsTheConditionFirstAndTheVariablesLast) {
  ExpectMarking("parallel loop gang copy(s.x[:n], t), async if(on) private(w)",
                kC,
                {Item::kCondition, Item::kAsync, Item::kCopy, Item::kCopy,
                 Item::kPrivate},
                "on;-1;s.x;n;t;w");
}

TEST(MarkingTest, FoldsSelfIntoTheCondition) {
  ExpectMarking("serial self", kC, {Item::kCondition}, "0");
  ExpectMarking("kernels self(a) if(b)", kC, {Item::kCondition}, "(b)&&!(a)");
  ExpectMarking("KERNELS SELF(a)", kFortran, {Item::kCondition}, ".not.(a)");
}

TEST(MarkingTest, KeepsTemplateArgumentsTogether) {
  ExpectMarking("data copy(T<a, U<b, c>>::x, p->y)", kCxx,
                {Item::kCopy, Item::kCopy}, "T<a, U<b, c>>::x;p->y");
}

TEST(MarkingTest, KnowsTheOldNames) {
  ExpectMarking("data pcopy(a) present_or_create(b)", kC,
                {Item::kCopy, Item::kCreate}, "a;b");
  ExpectMarking("update host(a)", kC, {Item::kSelf}, "a");
}

TEST(MarkingTest, ReadsEachFormOfWait) {
  ExpectMarking("wait", kC, {Item::kWaitAll}, "");
  ExpectMarking("wait(queues: 1, 2) async(3)", kC,
                {Item::kWait, Item::kWait, Item::kAsync}, "1;2;3");
  ExpectMarking("wait(devnum: a ? 1 : 0 : queues: q)", kC,
                {Item::kWaitDevice, Item::kWait}, "a ? 1 : 0;q");
  ExpectMarking("data wait(devnum:0:)", kFortran,
                {Item::kWaitDevice, Item::kWaitAll}, "0");
}

TEST(MarkingTest, MultipliesTheDimensionsOfGangs) {
  ExpectMarking("parallel num_gangs(a + 1, f(b, c))", kC, {Item::kNumGangs},
                "(a + 1)*(f(b, c))");
}

TEST(MarkingTest, TakesTheClausesForAnNvidiaGpu) {
  ExpectMarking("parallel async(1) dtype(radeon) async(2)", kC, {Item::kAsync},
                "1");
  ExpectMarking("parallel async(1) device_type(*) async(2)", kC, {Item::kAsync},
                "2");
  ExpectMarking("parallel device_type(host, NVIDIA) async(3) dtype(*) wait", kC,
                {Item::kAsync}, "3");
  ExpectMarking("init device_type(nvidia, host)", kC,
                {Item::kDeviceType, Item::kDeviceType}, "5;2");
  EXPECT_EQ(Remainder("loop gang device_type(nvidia) seq"), "loop seq");
  EXPECT_EQ(Remainder("routine(f) gang dtype(*) vector"), "routine(f) vector");
}

TEST(MarkingTest, KeepsModifiersAndOperators) {
  const Marking marking =
      TryMark("parallel create(zero: a) reduction(.NEQV.: b) reduction(-:c)",
              kFortran)
          .value();
  const auto has = [](const char* modifier) {
    return Field(&marker::Item::modifier, modifier);
  };
  EXPECT_THAT(marking.marker.items,
              ElementsAre(has("zero"), has("!="), has("+")));
  ExpectMarking("serial copyin(zero::a) reduction(+:::b)", kCxx,
                {Item::kCopyIn, Item::kReduction}, "zero::a;::b");
}

TEST(DirectiveTest, FortranNeedsNoBlanks) {
  EXPECT_EQ(Remainder("PARALLELLOOPgangvectorcollapse(2)copyin(a)", kFortran),
            "parallel loop gang vector collapse(2)");
  EXPECT_EQ(Remainder("endhost_data", kFortran), "end data");
}

TEST(DirectiveTest, NamesWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"parallel copyinn(a)", "'parallel' has no clause 'copyinn'"},
      {"update copy(a)", "'update' has no clause 'copy'"},
      {"update async", "needs one of the clauses: self device"},
      {"data copy", "'copy' needs an argument"},
      {"data copy(a[0:n)", "')' closes nothing"},
      {"data copy(a,)", "a variable is missing"},
      {"data copy(a[0:1] + 2)", "is not a variable"},
      {"data copyin(zero: a)", "'copyin' has no modifier 'zero'"},
      {"data if(a) if(b)", "'if' appears twice"},
      {"data default(shared)", "none or present"},
      {"loop seq(1)", "'seq' takes no argument"},
      {"loop reduction(a)", "needs an operator"},
      {"set device_type(cray)", "no device type 'cray'"},
      {"wait(1,,2)", "an expression is missing"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(TryMark(text, kC).status().message(), HasSubstr(message));
  }
}

TEST(DirectiveTest, LeavesGccWhatItTakes) {
  EXPECT_EQ(Remainder("kernels loop gang(32) vector(length: 64) copy(a)"),
            "kernels loop gang vector");
  EXPECT_EQ(Remainder("loop gang(dim:2, static:*)"), "loop gang(static:*)");
  EXPECT_EQ(Remainder("loop auto gang"), "loop auto");
  EXPECT_EQ(Remainder("loop tile(n / 2, 8) collapse(3)"), "loop collapse(2)");
  EXPECT_EQ(Remainder("atomic capture if(shared)"), "atomic capture");
  EXPECT_EQ(Remainder("routine nohost"), "routine seq");
  EXPECT_EQ(Remainder("cache(readonly: a[i:2])"), "");
}

TEST(LoopNestTest, ALevelBelongsToTheOutermostLoop) {
  const LoopNest in_gang = {.finest_outer_level = Level::kGang};
  EXPECT_EQ(Remainder("loop gang(dim:1) vector", kC, in_gang), "loop vector");
  EXPECT_EQ(Remainder("loop independent gang", kC, in_gang), "loop seq");
}

TEST(LoopNestTest, CollapsesOnlyTightLoops) {
  LoopNest nest = {.indices = {"i", "j", "k"}, .tight_depth = 3};
  EXPECT_EQ(Remainder("loop collapse(force:3)", kC, nest), "loop collapse(3)");
  nest.tight_depth = 2;
  Directive loop = ParseDirective("loop collapse(force:3)", kC).value();
  FitToNest(loop, nest, {}, kC);
  EXPECT_THAT(loop.clauses,
              ElementsAre(Clause{"collapse", "2"}, Clause{"private", "k"}));
}

TEST(LoopNestTest, LeavesIndicesOutOfPrivate) {
  Directive loop = ParseDirective("loop private(I, w, J)", kFortran).value();
  EXPECT_THAT(FitToNest(loop, {.outer_indices = {"j"}, .indices = {"i"}},
                        {"a.f90", 7}, kFortran),
              HasSubstr("a.f90:7: warning: 'j' is the index"));
  EXPECT_THAT(loop.clauses, ElementsAre(Clause{"private", "w"}));
}

TEST(DesignatorTest, TheRootInCEndsAtTheFirstRange) {
  const Designator designator =
      ParseDesignator("t[c ? 1 : 2]->p[n::m:][2].x", kCxx).value();
  EXPECT_EQ(designator.root, "t[c ? 1 : 2]->p");
  EXPECT_THAT(designator.subscripts, ElementsAre("n::m", "2"));
  EXPECT_THAT(designator.path,
              ElementsAre(marker::Step{"", {{true, true, false, false}}},
                          marker::Step{"", {{false, true, false, false}}},
                          marker::Step{"x"}));
  EXPECT_THAT(ParseDesignator("this[0:1]", kCxx)->path, ElementsAre());
}

TEST(DesignatorTest, TheRootInFortranIsTheFirstName) {
  const Designator designator =
      ParseDesignator("T % U(::2, f(1, 2))(:3)", kFortran).value();
  EXPECT_EQ(designator.root, "T");
  EXPECT_THAT(designator.subscripts, ElementsAre("2", "f(1, 2)", "3"));
  EXPECT_THAT(designator.path,
              ElementsAre(marker::Step{"u"},
                          marker::Step{"",
                                       {{true, false, false, true},
                                        {false, true, false, false}}},
                          marker::Step{"", {{true, false, true, false}}}));
}

}  // namespace
}  // namespace libacc::source
