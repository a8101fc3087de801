#ifndef TESTS_STAND_IN_PTX_TOKENS_H_
#define TESTS_STAND_IN_PTX_TOKENS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace libacc::stand_in::ptx {

// A word with its dots ("ld.param.u64", "%tid.x"), a string, or one mark.
struct Token {
  std::string_view text;
  int line = 0;
};

// Drops comments and line directives. The tokens point into `text`.
std::vector<Token> Tokenize(std::string_view text);

struct Literal {
  enum class Kind { kInteger, kF32, kF64 };
  Kind kind = Kind::kInteger;
  uint64_t bits = 0;
};

// Reads tokens in order. The first failure is kept and ends the input, so a
// parser may check for errors once, when it is done.
class Cursor {
 public:
  explicit Cursor(std::span<const Token> tokens) : rest_(tokens) {}

  bool done() const { return rest_.empty(); }
  std::span<const Token> rest() const { return rest_; }
  // Empty at the end.
  std::string_view Peek(size_t ahead = 0) const {
    return ahead < rest_.size() ? rest_[ahead].text : std::string_view();
  }
  std::string_view Next();
  bool Accept(std::string_view text);
  void Expect(std::string_view text);
  void SkipPast(std::string_view text);
  // Consumes a "{...}" and returns what is inside.
  std::span<const Token> Braces();

  // Consumes a number with its sign, if one comes next.
  std::optional<Literal> AcceptLiteral();
  uint64_t ExpectInteger();

  // The line of the token consumed last.
  int line() const { return line_; }
  void Fail(std::string_view reason);
  // Empty while all is well.
  const std::string& error() const { return error_; }

 private:
  std::span<const Token> rest_;
  int line_ = 0;
  std::string error_;
};

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_TOKENS_H_
