#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/wrappers/command_line.h"
#include "tools/wrappers/driver.h"

namespace libacc {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(CommandLineTest, SplitsAResponseFile) {
  EXPECT_THAT(SplitResponseFile(" a\\ b\r\n'c \"d'e \"\" '\\''"),
              ElementsAre("a b", "c \"de", "", "'"));
}

TEST(CommandLineTest, TellsValuesFromInputs) {
  const Words words = {"cc", "-MD", "a.d", "-I", "x", "-Iy", "a.c", "-o", "-"};
  const CommandLine proper(words, CommandLine::Program::kCompilerProper);
  EXPECT_THAT(proper.ValuesOf("-I"), ElementsAre("x", "y"));
  EXPECT_THAT(proper.Without({"-M*", "-I*"}).WithInput("b").ToWords({"-E"}),
              ElementsAre("cc", "-E", "b", "-o", "-"));
  EXPECT_THAT(CommandLine(words, CommandLine::Program::kDriver).inputs(),
              ElementsAre("a.d", "a.c"));
}

TEST(DriverTest, KnowsWhenGccLinks) {
  EXPECT_TRUE(Links({"gcc", "-MD", "a.c"}));
  EXPECT_TRUE(Links({"gcc", "-x", "c", "a.h"}));
  EXPECT_TRUE(Links({"gcc", "-lmain"}));
  EXPECT_FALSE(Links({"gcc", "a.c", "-c"}));
  EXPECT_FALSE(Links({"gcc", "-v", "-o", "a"}));
  EXPECT_FALSE(Links({"gcc", "-xc-header", "a.c"}));
}

TEST(DriverTest, NamesNvptxOnlyIfGccHasIt) {
  EXPECT_THAT(AddFlags({"gcc", "a.o"}, {.offloads_to_nvptx = true}),
              Contains(HasSubstr("nvptx-none=-Wa,--no-verify")));
  EXPECT_THAT(AddFlags({"gcc", "a.o"}, {}), Not(Contains(HasSubstr("nvptx"))));
}

TEST(DriverTest, QuotesForTheShell) {
  EXPECT_EQ(ForShell({"g++", "-I/a", "it's $x", ""}),
            "g++ -I/a 'it'\\''s $x' ''");
}

}  // namespace
}  // namespace libacc
