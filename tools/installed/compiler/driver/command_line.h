#ifndef TOOLS_INSTALLED_COMPILER_DRIVER_COMMAND_LINE_H_
#define TOOLS_INSTALLED_COMPILER_DRIVER_COMMAND_LINE_H_

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/installed/compiler/driver/system.h"

namespace libacc::driver {

// Splits the text of a response file (`@file`) as GCC does.
Words SplitResponseFile(std::string_view text);

// A command of GCC's, read just enough to tell options from inputs.
class CommandLine {
 public:
  // -MD takes a value only in a compiler proper (cc1, cc1plus, f951).
  enum class Program { kDriver, kCompilerProper };

  struct Argument {
    bool is_input() const { return word == "-" || !word.starts_with('-'); }

    std::string word;
    std::optional<std::string> value;  // If it is a word of its own.
  };

  // A name that ends in `*` matches any ending.
  using Names = std::initializer_list<std::string_view>;

  // Reads response files.
  CommandLine(const Words& words, Program program);

  const std::vector<Argument>& arguments() const { return arguments_; }
  Words inputs() const;
  bool Has(Names names) const { return Last(names) != nullptr; }
  const Argument* Last(Names names) const;
  // Of `-I folder` and `-Ifolder` alike.
  Words ValuesOf(std::string_view option) const;

  CommandLine Without(Names names) const;
  CommandLine WithInput(const std::string& path) const;
  // With more options before and after those that it has.
  Words ToWords(const Words& first = {}, const Words& last = {}) const;

 private:
  std::string program_;
  std::vector<Argument> arguments_;
};

// Whether the option's value is the next word.
bool TakesValue(std::string_view word, CommandLine::Program program);

}  // namespace libacc::driver

#endif  // TOOLS_INSTALLED_COMPILER_DRIVER_COMMAND_LINE_H_
