// Preprocessed C or C++, read just enough to find its directives, statements
// and functions.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_C_TOKENS_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_C_TOKENS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tools/installed/compiler/source/position.h"
#include "tools/installed/compiler/source/text.h"

namespace libacc::source {

// What follows `#pragma NAME`, if the line starts so.
std::optional<std::string_view> AfterPragma(std::string_view line,
                                            std::string_view name);

// `#pragma GCC ivdep` and its like.
bool IsLoopHint(std::string_view line);

// A token is a name, a number, a literal, one other character, or a whole
// `#pragma acc` line or loop hint. Tokens are known by their index; past the
// end they are empty. The text must outlive them.
class CTokens {
 public:
  CTokens(std::string_view text, Language language);

  size_t size() const { return tokens_.size(); }
  std::string_view operator[](size_t i) const {
    return i < size() ? tokens_[i].text : std::string_view();
  }
  bool IsDirective(size_t i) const { return (*this)[i].starts_with("#"); }
  Position PositionOf(size_t i) const;

  // The token after this one or, if this opens a bracket, after its partner.
  size_t Next(size_t i) const { return i < size() ? tokens_[i].next : size(); }
  // The first token from `i` on that is no directive.
  size_t SkipDirectives(size_t i) const;
  // The token after the statement that starts at `i`.
  size_t EndOfStatement(size_t i) const { return EndOfStatement(i, 0); }

 private:
  struct Token {
    std::string_view text;
    uint32_t next;
    uint32_t line_marker;  // The last one before it.
    uint32_t lines_after_marker;
  };

  void PairBrackets();
  size_t EndOfStatement(size_t i, int depth) const;

  std::vector<Token> tokens_;
  std::vector<Position> line_markers_;
};

// A declaration that stands directly in a file, a namespace or a class.
struct CDeclaration {
  bool is_member() const { return end_of_class != 0; }

  std::string_view function;  // Its unqualified name, if it declares one.
  size_t first = 0;
  size_t end = 0;
  bool has_body = false;  // Or an initialiser in braces.
  bool is_template = false;
  size_t end_of_class = 0;  // Of a member.
};

std::vector<CDeclaration> FindDeclarations(const CTokens& tokens);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_C_TOKENS_H_
