#include "runtime/math/substitute.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace libacc::math {
namespace {

using absl::StrCat;
using ::testing::_;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::string Head(std::string_view name) {
  return StrCat(".func (.param .f64 %value_out) ", name,
                " (.param .f64 %in_ar0)");
}

std::string Import(std::string_view name) {
  return StrCat("// BEGIN GLOBAL FUNCTION DECL: ", name, "\n.extern ",
                Head(name), ";\n");
}

std::string Export(std::string_view name) {
  return StrCat(".visible ", Head(name), "\n{\nret;\n}\n");
}

std::string Kernel(std::string_view body) {
  return StrCat(".entry k (.param .u64 %in_ar0)\n{\n", body, "ret;\n}\n");
}

std::string Call(std::string_view name) {
  return StrCat(
      "{\n.param .f64 %value_in;\n.param .f64 %out_arg1;\n"
      "st.param.f64 [%out_arg1],%r1;\ncall (%value_in),",
      name, ",(%out_arg1);\nld.param.f64 %r2,[%value_in];\n}\n");
}

int Count(std::string text, std::string_view part) {
  return absl::StrReplaceAll({{part, ""}}, &text);
}

std::string SubstituteOne(const std::string& object) {
  return Substitute({object}).front();
}

TEST(SubstituteTest, LeavesAnImageWithoutMathematicsAlone) {
  const std::vector<std::string> image = {Import("f") + Kernel(Call("f")),
                                          Export("f"), Export("unused")};
  EXPECT_EQ(Substitute(image), image);
}

TEST(SubstituteTest, ExpandsACallAndDefinesNothing) {
  for (const char* name : {"exp", "sqrt"}) {
    EXPECT_THAT(SubstituteOne(Import(name) + Kernel(Call(name))),
                AllOf(HasSubstr("mov.f64 %out_arg1,%r1;"),
                      HasSubstr("mov.f64 %r2,%value_in;"),
                      Not(HasSubstr("call")), Not(HasSubstr(".func"))));
  }
}

TEST(SubstituteTest, SpacesMakeNoDifference) {
  const std::string object = absl::StrReplaceAll(
      Import("exp") + Kernel(Call("exp")), {{",", ", "}, {"\n", "\n\t"}});
  EXPECT_THAT(SubstituteOne(object),
              AllOf(Not(HasSubstr("call")), Not(HasSubstr(".func"))));
}

TEST(SubstituteTest, OtherUsesGetOneLocalDefinition) {
  for (const std::string& use :
       {Kernel("mov.u64 %r1,exp;\n"),
        std::string(".global .u64 table[1] = {exp };\n"),
        Kernel(absl::StrReplaceAll(Call("exp"), {{"call", "@%r3 call"}})),
        Kernel(absl::StrReplaceAll(Call("exp"),
                                   {{"call", "not.b32 %r3,%r3;\ncall"}})),
        Kernel("call (%value_in),exp,(%out_arg1);\n")}) {
    const std::string result =
        SubstituteOne(Import("exp") + Import("exp") + use);
    EXPECT_THAT(result, AllOf(HasSubstr(use), Not(HasSubstr(".extern"))));
    EXPECT_EQ(Count(result, "\n" + Head("exp") + "\n{"), 1);
  }
}

TEST(SubstituteTest, BoundsTheGrowthOfEachCaller) {
  std::string calls;
  for (int i = 0; i < 200; ++i) calls += Call("sin");
  const int left = Count(SubstituteOne(Import("sin") + Kernel(calls)), "call");
  EXPECT_GT(left, 100);
  EXPECT_LT(left, 180);
  EXPECT_EQ(Count(SubstituteOne(Import("sin") + Kernel(calls) + Kernel(calls)),
                  "call"),
            2 * left);
}

TEST(SubstituteTest, LeavesTheProgramsOwnFunctions) {
  const std::vector<std::string> defined = {Export("exp") +
                                            Kernel(Call("exp"))};
  EXPECT_EQ(Substitute(defined), defined);
  // C's pow has two parameters.
  const std::vector<std::string> other = {Import("pow") + Kernel(Call("pow")),
                                          Export("pow")};
  EXPECT_EQ(Substitute(other), other);
}

TEST(SubstituteTest, DropsOnlyWhatNothingElseNeeds) {
  const std::string variable =
      ".visible .global .align 4 .u32 errno[1] = {0 };\n";
  const std::string weak = ".weak " + Head("hook") + "\n{\nret;\n}\n";
  const std::string needs_both =
      ".extern .global .align 4 .u32 errno[1];\n.weak " + Head("hook") + ";\n";
  const std::string lgamma = needs_both + Export("lgamma");
  const std::string has_kernel = Export("helper") + Kernel("");
  EXPECT_THAT(
      Substitute(
          {Import("exp") + Import("lgamma") + Kernel(Call("exp")),
           needs_both + Import("inner") + Import("helper") + Export("exp"),
           Export("inner"), variable, weak, lgamma, has_kernel}),
      ElementsAre(_, variable, weak, lgamma, has_kernel));
}

TEST(SubstituteTest, LibrariesUseTheFunctionsToo) {
  EXPECT_THAT(Substitute({Import("lgamma") + Kernel(Call("lgamma")),
                          Import("log") + Export("lgamma"), Export("log")}),
              ElementsAre(_, Not(HasSubstr(".extern"))));
}

TEST(SubstituteTest, SurvivesTextThatIsCutShort) {
  const std::string whole = Import("floor") + Kernel(Call("floor"));
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_EQ(Substitute({whole.substr(0, size)}).size(), 1);
  }
}

}  // namespace
}  // namespace libacc::math
