#include "tools/installed/compiler/driver/driver.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "tools/installed/compiler/driver/command_line.h"

namespace libacc::driver {
namespace {

// Given a header, the driver precompiles it and links nothing.
bool IsHeader(const std::filesystem::path& input, const std::string& language) {
  if (language != "none") return language.ends_with("-header");
  return std::ranges::count(Words{".h", ".hh", ".hp", ".hpp", ".hxx", ".h++",
                                  ".H", ".HPP", ".tcc"},
                            input.extension().string()) > 0;
}

Words LinkFlags(const DriverOptions& options) {
  const std::string folder = options.prefix + "/lib";
  // libacc comes first, or a -lgomp of the user's would take its symbols; so
  // the linker must keep it before anything needs it. GCC's table of offloaded
  // functions has text relocations, of which `notext` stops the warning.
  Words flags = {"-pie",
                 "-L" + folder,
                 "-Xlinker",
                 "-rpath=" + folder,
                 "-Wl,-z,notext,--push-state,--no-as-needed",
                 "-lacc",
                 "-Wl,--pop-state"};
  if (options.offloads_to_nvptx) {
    // A recent ptxas refuses GCC 12's PTX, which the CUDA driver accepts.
    flags.emplace_back("-foffload-options=nvptx-none=-Wa,--no-verify");
  }
  // Otherwise the step adds the libraries: see offload_link.h.
  if (options.offloads_to_nvptx && options.step.empty()) {
    flags.push_back(absl::StrCat(
        "-foffload-options=nvptx-none=",
        options.language == source::Language::kFortran ? "-lgfortran " : "",
        "-lm"));
  }
  return flags;
}

}  // namespace

bool Links(const Words& words) {
  const CommandLine command(words, CommandLine::Program::kDriver);
  if (command.Has({"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only"})) {
    return false;
  }
  std::string language = "none";
  for (const CommandLine::Argument& argument : command.arguments()) {
    const auto& [word, value] = argument;
    if (word.starts_with("-x")) language = value.value_or(word.substr(2));
    if (argument.is_input()
            ? !IsHeader(word, language)
            : word.starts_with("-l") || word.starts_with("-Wl,")) {
      return true;
    }
  }
  return false;
}

Words AddFlags(const Words& command, const DriverOptions& options) {
  // Without tail calls, a return address names the line of the directive.
  Words words = {command.front(), "-fopenacc", "-fno-optimize-sibling-calls",
                 "-fPIE"};
  if (!options.step.empty()) Append(words, {"-wrapper", options.step});
  if (Links(command)) Append(words, LinkFlags(options));
  // C heeds only -isystem, which puts the folder ahead of GCC's own openacc.h
  // even if it is a standard one. Fortran heeds only -I.
  const std::string headers = options.prefix + "/include";
  Append(words, {"-isystem", headers, "-I" + headers});
  words.insert(words.end(), command.begin() + 1, command.end());
  return words;
}

std::string ForShell(const Words& command) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) ||
           std::string_view("+,-./:=@_").find(c) != std::string_view::npos;
  };
  return absl::StrJoin(
      command, " ", [&](std::string* out, const std::string& word) {
        *out += !word.empty() && std::ranges::all_of(word, is_plain)
                    ? word
                    : "'" + absl::StrReplaceAll(word, {{"'", "'\\''"}}) + "'";
      });
}

}  // namespace libacc::driver
