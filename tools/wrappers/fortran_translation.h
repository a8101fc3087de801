// What stands for some lines of a Fortran source. The right text depends on
// types, which only gfortran knows: the usual case is guessed first, and the
// next when gfortran refuses the result.

#ifndef TOOLS_WRAPPERS_FORTRAN_TRANSLATION_H_
#define TOOLS_WRAPPERS_FORTRAN_TRANSLATION_H_

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace libacc {

using Statements = std::vector<std::string>;

enum class Ambition {
  kAll,        // Also what gfortran gets wrong only with some arguments.
  kEssential,  // Only what it refuses, or is bound to get wrong.
};

enum class Audience {
  kProgram,
  kProbe,  // Only the errors count, and each must show which guess is wrong.
};

struct Translation {
  struct Statement {
    std::string text;
    std::optional<size_t> guess;  // The one to blame for an error in it.
  };

  void Add(const Statements& texts, std::optional<size_t> guess = {}) {
    for (const std::string& text : texts) statements.push_back({text, guess});
  }

  std::vector<Statement> statements;  // None to keep the lines.
  std::vector<std::string> warnings;
};

struct Translator {
  // How many answers each guess has. Without guesses, the lines are kept.
  std::vector<size_t> answer_counts;
  std::function<Translation(std::span<const size_t> answers, Audience)>
      translate;
};

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_FORTRAN_TRANSLATION_H_
