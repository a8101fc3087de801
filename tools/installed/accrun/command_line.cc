#include "tools/installed/accrun/command_line.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "runtime/base/settings_table.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

using Words = std::span<const std::string>;

const std::string& TakeFirst(Words& words) {
  const std::string& first = words.front();
  words = words.subspan(1);
  return first;
}

// `word` is "--name" or "--name=value". Unless the setting is a switch, the
// value may also be the first of `rest`.
absl::Status AddSetting(std::string_view word, Words& rest, CommandLine& line) {
  const std::string_view flag = word.substr(0, word.find('='));
  const auto setting =
      std::ranges::find_if(AllSettings(), [flag](const Setting& each) {
        return flag == absl::StrCat("--", each.flag);
      });
  if (setting == AllSettings().end()) {
    return absl::InvalidArgumentError(
        absl::StrCat("unknown option ", word, "; accrun --help lists them"));
  }
  std::string value;
  if (flag != word) {
    value = word.substr(flag.size() + 1);
  } else if (setting->syntax.placeholder.empty()) {
    value = "on";
  } else if (!rest.empty() && !rest.front().starts_with("--")) {
    value = TakeFirst(rest);
  }
  if (absl::StripAsciiWhitespace(value).empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(flag, " needs ", setting->syntax.accepted));
  }
  Setting as_typed = *setting;
  as_typed.variable = flag;
  Settings unused;
  RETURN_IF_ERROR(Assign(as_typed, value, unused));
  line.variables.emplace_back(setting->variable, value);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CommandLine> ParseCommandLine(Words arguments) {
  CommandLine line;
  while (!arguments.empty() && arguments.front().starts_with('-')) {
    const std::string& word = TakeFirst(arguments);
    if (word == "--") break;
    if (word == "--help" || word == "-h") {
      return CommandLine{.request = CommandLine::Request::kHelp};
    }
    if (word == "--version") {
      return CommandLine{.request = CommandLine::Request::kVersion};
    }
    if (word == "--bind") {
      line.bind = true;
    } else {
      RETURN_IF_ERROR(AddSetting(word, arguments, line));
    }
  }
  if (arguments.empty()) {
    return absl::InvalidArgumentError(
        "no program to run; accrun --help shows the usage");
  }
  line.program.assign(arguments.begin(), arguments.end());
  return line;
}

std::string Help() {
  constexpr char kRow[] = "  %-22s %s\n";
  std::string help =
      "Usage: accrun [OPTION]... PROGRAM [ARGUMENT]...\n"
      "Runs a program that was built with -fopenacc on libacc.\n"
      "Under MPI: mpirun -n 4 accrun --bind PROGRAM\n\n";
  absl::StrAppendFormat(&help, kRow, "--bind",
                        "choose the device by this process's local MPI rank");
  for (const Setting& setting : AllSettings()) {
    absl::StrAppendFormat(
        &help, kRow,
        absl::StrCat("--", setting.flag, " ", setting.syntax.placeholder),
        setting.help);
  }
  absl::StrAppendFormat(&help, kRow, "--help, --version", "print and exit");
  return help +
         "\nA switch also takes a value, as in --fast-paths=off. The flags "
         "set\n"
         "environment variables, which accinfo lists. The exit status is the\n"
         "program's; 125 if accrun fails, 126 or 127 if it cannot be "
         "started.\n";
}

}  // namespace libacc
