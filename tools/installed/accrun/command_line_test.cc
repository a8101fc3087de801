#include "tools/installed/accrun/command_line.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/base/settings_table.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

absl::StatusOr<CommandLine> Parse(const std::vector<std::string>& words) {
  return ParseCommandLine(words);
}

std::string ErrorOf(const std::vector<std::string>& words) {
  return std::string(Parse(words).status().message());
}

TEST(CommandLineTest, FlagsBecomeVariables) {
  const auto line = Parse({"--log", "--trace", "t.json", "--check=fail",
                           "--bind", "--heap-size=1G", "./a"});
  ASSERT_TRUE(line.ok()) << line.status();
  EXPECT_THAT(line->variables, ElementsAre(Pair("LIBACC_LOG", "on"),
                                           Pair("LIBACC_TRACE", "t.json"),
                                           Pair("LIBACC_CHECK", "fail"),
                                           Pair("LIBACC_HEAP_SIZE", "1G")));
  EXPECT_TRUE(line->bind);
  EXPECT_THAT(line->program, ElementsAre("./a"));
}

TEST(CommandLineTest, TheProgramKeepsItsOwnFlags) {
  EXPECT_THAT(Parse({"./a", "--help", ""})->program,
              ElementsAre("./a", "--help", ""));
  EXPECT_THAT(Parse({"--", "--log"})->program, ElementsAre("--log"));
}

TEST(CommandLineTest, NamesTheMistake) {
  EXPECT_THAT(ErrorOf({"--lgo", "./a"}), HasSubstr("unknown option --lgo"));
  EXPECT_THAT(ErrorOf({"--log=maybe", "./a"}),
              HasSubstr("--log is \"maybe\", but must be on, off"));
  EXPECT_THAT(ErrorOf({"--trace"}), HasSubstr("--trace needs a file name"));
  EXPECT_THAT(ErrorOf({"--trace", "--log", "./a"}), HasSubstr("--trace needs"));
  EXPECT_THAT(ErrorOf({"--log"}), HasSubstr("no program"));
}

TEST(CommandLineTest, HelpListsEveryFlag) {
  for (const Setting& setting : AllSettings()) {
    EXPECT_THAT(Help(), HasSubstr("  --" + std::string(setting.flag) + " "));
  }
}

}  // namespace
}  // namespace libacc
