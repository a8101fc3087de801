#include "tools/installed/compiler/driver/target_macros.h"

#include <map>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "runtime/base/status.h"
#include "tools/installed/compiler/source/c_tokens.h"

namespace libacc::driver {
namespace {

using Definitions = std::set<std::string>;

// The -m options that hold after each pragma of `file`, by its line.
std::map<int, Words> FindTargetOptions(std::string_view output,
                                       const std::string& file) {
  std::map<int, Words> options_by_line;
  std::vector<Words> stack(1);
  for (source::Position position; !output.empty();) {
    const std::string_view line = source::TakeLine(output);
    std::string_view pragma = source::AfterPragma(line, "GCC").value_or("");
    const int number = position.line;
    position.Advance(line);
    if (pragma.empty() || position.file != file) continue;
    if (pragma == "push_options") {
      stack.push_back(stack.back());
    } else if (pragma == "pop_options" && stack.size() > 1) {
      stack.pop_back();
    } else if (pragma == "reset_options") {
      stack.back().clear();
    } else if (absl::ConsumePrefix(&pragma, "target")) {
      for (const std::string_view name : absl::StrSplit(
               pragma, absl::ByAnyChar("(\", )"), absl::SkipEmpty())) {
        stack.back().push_back(absl::StrCat("-m", name));
      }
    } else {
      continue;
    }
    options_by_line[number] = stack.back();
  }
  return options_by_line;
}

absl::StatusOr<Definitions> PredefinedMacros(const CommandLine& preprocessor,
                                             Words options) {
  options.emplace_back("-dM");
  ASSIGN_OR_RETURN(const Outcome outcome,
                   Run(preprocessor.Without({"-M*", "-include", "-imacros"})
                           .WithInput("/dev/null")
                           .ToWords({}, options)));
  return Definitions(absl::StrSplit(outcome.output, '\n', absl::SkipEmpty()));
}

std::string Difference(const Definitions& from, const Definitions& to) {
  std::string lines;
  for (const std::string& definition : from) {
    if (to.contains(definition)) continue;
    absl::StrAppend(
        &lines, "#undef ",
        source::LeadingName(absl::StripPrefix(definition, "#define ")), "\n");
  }
  for (const std::string& definition : to) {
    if (!from.contains(definition)) absl::StrAppend(&lines, definition, "\n");
  }
  return lines;
}

}  // namespace

absl::StatusOr<std::optional<std::string>> DefineTargetMacros(
    const CommandLine& preprocessor, std::string_view output) {
  if (!absl::StrContains(output, "#pragma GCC target")) return std::nullopt;
  const std::string file = preprocessor.inputs().front();
  const std::map<int, Words> options = FindTargetOptions(output, file);
  if (options.empty()) return std::nullopt;

  ASSIGN_OR_RETURN(const std::string original, ReadFile(file));
  ASSIGN_OR_RETURN(Definitions defined, PredefinedMacros(preprocessor, {}));
  std::string text;
  int number = 1;
  for (std::string_view rest = original; !rest.empty(); ++number) {
    const std::string_view line = source::TakeLine(rest);
    absl::StrAppend(&text, line, "\n");
    const auto found = options.find(number);
    if (found == options.end() || source::Trim(line).ends_with('\\')) continue;
    ASSIGN_OR_RETURN(Definitions next,
                     PredefinedMacros(preprocessor, found->second));
    if (next.empty()) continue;  // The compiler will report a bad target.
    absl::StrAppend(&text, Difference(defined, next), "#line ", number + 1,
                    "\n");
    defined = std::move(next);
  }
  return text;
}

}  // namespace libacc::driver
