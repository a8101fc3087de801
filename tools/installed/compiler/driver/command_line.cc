#include "tools/installed/compiler/driver/command_line.h"

#include <algorithm>
#include <span>

#include "absl/strings/ascii.h"

namespace libacc::driver {
namespace {

bool Matches(std::string_view word, CommandLine::Names names) {
  return std::ranges::any_of(names, [&](std::string_view name) {
    return name.ends_with('*')
               ? word.starts_with(name.substr(0, name.size() - 1))
               : word == name;
  });
}

// A file that can't be read, or that names itself, is left for GCC to report.
void Expand(std::span<const std::string> words, int& files_left, Words& all) {
  for (const std::string& word : words) {
    if (word.starts_with('@') && word != "@-" && files_left > 0) {
      if (const auto text = ReadFile(word.substr(1)); text.ok()) {
        --files_left;
        Expand(SplitResponseFile(*text), files_left, all);
        continue;
      }
    }
    all.push_back(word);
  }
}

}  // namespace

bool TakesValue(std::string_view word, CommandLine::Program program) {
  if (Matches(word, {"-MD", "-MMD"})) {
    return program == CommandLine::Program::kCompilerProper;
  }
  // clang-format off
  return Matches(word, {
      "--output-pch", "--output-pch=", "--param", "--sysroot", "-A", "-B", "-D",
      "-F", "-I", "-J", "-L", "-MF", "-MQ", "-MT", "-T", "-U", "-Xassembler",
      "-Xlinker", "-Xpreprocessor", "-aux-info", "-dumpbase", "-dumpbase-ext",
      "-dumpdir", "-e", "-fintrinsic-modules-path", "-idirafter", "-imacros",
      "-imultiarch", "-imultilib", "-include", "-iprefix", "-iquote",
      "-isysroot", "-isystem", "-iwithprefix", "-iwithprefixbefore", "-l", "-o",
      "-specs", "-u", "-wrapper", "-x", "-z"});
  // clang-format on
}

Words SplitResponseFile(std::string_view text) {
  Words words;
  bool in_word = false;
  char open_quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (open_quote == 0 && absl::ascii_isspace(c)) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (c == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (open_quote == 0 ? c == '\'' || c == '"' : c == open_quote) {
      open_quote = open_quote == 0 ? c : 0;
    } else {
      words.back() += c;
    }
  }
  return words;
}

CommandLine::CommandLine(const Words& words, Program program)
    : program_(words.front()) {
  Words all;
  int files_left = 2000;  // GCC's own limit.
  Expand(std::span(words).subspan(1), files_left, all);
  for (size_t i = 0; i < all.size(); ++i) {
    Argument& argument = arguments_.emplace_back(Argument{all[i]});
    if (TakesValue(all[i], program) && i + 1 < all.size()) {
      argument.value = all[++i];
    }
  }
}

Words CommandLine::inputs() const {
  Words paths;
  for (const Argument& argument : arguments_) {
    if (argument.is_input()) paths.push_back(argument.word);
  }
  return paths;
}

const CommandLine::Argument* CommandLine::Last(Names names) const {
  const Argument* last = nullptr;
  for (const Argument& argument : arguments_) {
    if (Matches(argument.word, names)) last = &argument;
  }
  return last;
}

Words CommandLine::ValuesOf(std::string_view option) const {
  Words values;
  for (const auto& [word, value] : arguments_) {
    if (word.starts_with(option)) {
      values.push_back(value.value_or(word.substr(option.size())));
    }
  }
  return values;
}

CommandLine CommandLine::Without(Names names) const {
  CommandLine result = *this;
  std::erase_if(result.arguments_, [&](const Argument& argument) {
    return Matches(argument.word, names);
  });
  return result;
}

CommandLine CommandLine::WithInput(const std::string& path) const {
  CommandLine result = *this;
  for (Argument& argument : result.arguments_) {
    if (argument.is_input()) argument.word = path;
  }
  return result;
}

Words CommandLine::ToWords(const Words& first, const Words& last) const {
  Words words = {program_};
  words.insert(words.end(), first.begin(), first.end());
  for (const auto& [word, value] : arguments_) {
    words.push_back(word);
    if (value) words.push_back(*value);
  }
  words.insert(words.end(), last.begin(), last.end());
  return words;
}

}  // namespace libacc::driver
