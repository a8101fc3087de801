#include "tools/installed/compiler/driver/step.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "runtime/base/status.h"
#include "tools/installed/compiler/driver/offload_link.h"
#include "tools/installed/compiler/driver/plugin.h"
#include "tools/installed/compiler/source/position.h"

namespace libacc::driver {
namespace {

using source::Language;

std::optional<Language> LanguageOf(const std::filesystem::path& program) {
  if (program.filename() == "cc1") return Language::kC;
  if (program.filename() == "cc1plus") return Language::kCxx;
  if (program.filename() == "f951") return Language::kFortran;
  return std::nullopt;
}

// What -E writes is rewritten when it is compiled.
bool CompilesOpenAcc(const CommandLine& command) {
  const auto* openacc = command.Last({"-fopenacc", "-fno-openacc"});
  return openacc != nullptr && openacc->word == "-fopenacc" &&
         !command.Has({"-E", "--help*"}) && !command.inputs().empty();
}

}  // namespace

absl::Status Compilation::Become(const CommandLine& compiler,
                                 const Words& last) const {
  return driver::Become(compiler.ToWords(first_options, last));
}

void Compilation::Warn(const std::string& warnings) const {
  if (!command.Has({"-w"})) std::fputs(warnings.c_str(), stderr);
}

absl::StatusOr<Outcome> PreprocessInstead(const CommandLine& preprocessor,
                                          std::string_view text) {
  const std::filesystem::path input = preprocessor.inputs().front();
  // With `line`, the marker is no extension that -pedantic warns of.
  const std::string marker = source::Position{input}.LineMarker();
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  ASSIGN_OR_RETURN(
      const std::string path,
      MakeFileInMemory(absl::StrCat("#line", marker.substr(1), text)));
  const std::string folder =
      input.has_parent_path() ? input.parent_path() : ".";
  ASSIGN_OR_RETURN(Outcome outcome,
                   Run(preprocessor.Without({"-M*"}).WithInput(path).ToWords(
                       {"-iquote", folder})));
  const std::string quoted_name = marker.substr(marker.find('"'));
  absl::StrReplaceAll({{absl::StrCat("\"", path, "\"\n"), quoted_name}},
                      &outcome.output);
  return outcome;
}

absl::StatusOr<int> RunStep(const Words& words, const std::string& prefix) {
  const auto program = std::ranges::find_if(words, [](const std::string& word) {
    return !word.starts_with("--acc-");
  });
  if (program == words.end()) {
    return absl::InvalidArgumentError("--acc-step is for GCC's -wrapper");
  }
  const auto has_flag = [&](const char* flag) {
    return std::find(words.begin(), program, flag) != program;
  };
  const Words step(program, words.end());
  const std::optional<Language> language = LanguageOf(*program);
  if (!language) {
    InterposeOnOffloadLink(prefix, step);
    return Become(step);
  }
  const CommandLine command(step, CommandLine::Program::kCompilerProper);
  if (!CompilesOpenAcc(command)) return Become(step);

  const std::string path = command.inputs().front();
  std::error_code missing;
  Compilation compilation = {
      .command = command,
      .language = *language,
      .is_stream = path == "-" || std::filesystem::is_other(path, missing),
      .offloads_do_concurrent = has_flag(kConcurrentFlag)};
  if (missing) return Become(step);

  std::string plugin = Setting("LIBACC_PLUGIN");
  for (std::string_view flag : std::span(words.begin(), program)) {
    if (absl::ConsumePrefix(&flag, kPluginFlag)) plugin = flag;
  }
  if (plugin.empty()) {
    ASSIGN_OR_RETURN(plugin, FindPlugin(prefix, Setting("COLLECT_GCC", "gcc")));
  }
  compilation.first_options = {"-fplugin=" + plugin,
                               "-fno-optimize-sibling-calls"};
  if (has_flag(kReportFlag)) {
    compilation.first_options.emplace_back("-fplugin-arg-libacc_plugin-report");
  }
  if (language != Language::kFortran) return CompileC(compilation);
  // So that `use, intrinsic :: openacc` gets libacc's module too.
  compilation.first_options.push_back("-fintrinsic-modules-path=" + prefix +
                                      "/include");
  return CompileFortran(compilation);
}

}  // namespace libacc::driver
