#include "tools/installed/compiler/driver/driver.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/installed/compiler/driver/command_line.h"
#include "tools/installed/compiler/driver/nvidia_flags.h"

namespace libacc::driver {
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

std::string Translate(std::string_view words,
                      source::Language language = source::Language::kFortran) {
  const auto result =
      TranslateNvidiaFlags(absl::StrSplit(words, ' '), language);
  return result.ok() ? absl::StrJoin(*result, " ")
                     : std::string(result.status().message());
}

TEST(NvidiaFlagsTest, TranslatesOrDrops) {
  EXPECT_EQ(Translate("-acc=gpu -gpu=cc80,nomanaged -ta=tesla:cc70 -tp zen a.c",
                      source::Language::kC),
            "a.c");
  EXPECT_EQ(Translate("-Minfo=accel -Minfo=vect -stdpar=gpu -mp -acc=host"),
            "--acc-report --acc-do-concurrent -fopenmp -foffload=disable "
            "-ffree-line-length-none -fallow-argument-mismatch -fcray-pointer");
  EXPECT_EQ(Translate("-Mpreprocess -i8 -module m"),
            "-cpp -fdefault-integer-8 -Jm");
  EXPECT_EQ(Translate("-Mpreprocess -r8 -O", source::Language::kC), "-O");
}

TEST(NvidiaFlagsTest, LeavesGccsOwn) {
  const std::string words =
      "-M -MD -MFa.d -mpopcnt -ffast-math -o -acc -Wl,-r8";
  EXPECT_EQ(Translate(words), words);
}

TEST(NvidiaFlagsTest, RefusesWhatWouldChangeTheMeaning) {
  for (const std::string word :
       {"-gpu=cc80,managed", "-gpu=mem:unified", "-ta=tesla:managed", "-mp=gpu",
        "-cuda", "-Mupcase"}) {
    EXPECT_THAT(Translate(word), HasSubstr(word + " has no translation"));
  }
}

TEST(DriverTest, QuotesForTheShell) {
  EXPECT_EQ(ForShell({"g++", "-I/a", "it's $x", ""}),
            "g++ -I/a 'it'\\''s $x' ''");
}

}  // namespace
}  // namespace libacc::driver
