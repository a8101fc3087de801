#include "runtime/ptx/syntax.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace libacc::ptx {
namespace {

bool IsNameCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$' || c == '%';
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  size_t position() const { return position_; }
  std::string_view Since(size_t start) const {
    return text_.substr(start, position_ - start);
  }

  // The next character that is no space or comment; NUL at the end.
  char Peek() {
    while (position_ < text_.size()) {
      const char c = text_[position_];
      if (absl::ascii_isspace(c)) {
        ++position_;
      } else if (c != '/' || !SkipComment()) {
        return c;
      }
    }
    return '\0';
  }

  bool Take(char c) {
    if (Peek() != c) return false;
    ++position_;
    return true;
  }

  // A word with its dots, a string, or else one character. Empty at the end.
  std::string_view Token() {
    const char first = Peek();
    const size_t start = position_;
    if (first == '\0') return {};
    ++position_;
    if (first == '"') {
      SkipPast("\"");
    } else if (IsWordCharacter(first)) {
      while (position_ < text_.size() && IsWordCharacter(text_[position_])) {
        ++position_;
      }
    }
    return Since(start);
  }

  // After an `open`: what lies before the matching `close`.
  std::optional<std::string_view> Enclosed(char open, char close) {
    const size_t start = position_;
    for (int depth = 1; depth > 0;) {
      const std::string_view token = Token();
      if (token.empty()) return std::nullopt;
      depth += (token[0] == open) - (token[0] == close);
    }
    return text_.substr(start, position_ - start - 1);
  }

  void SkipPast(std::string_view end) {
    const size_t found = text_.find(end, position_);
    position_ = found == text_.npos ? text_.size() : found + end.size();
  }

 private:
  static bool IsWordCharacter(char c) { return IsNameCharacter(c) || c == '.'; }

  bool SkipComment() {
    const std::string_view start = text_.substr(position_, 2);
    if (start != "//" && start != "/*") return false;
    position_ += 2;
    SkipPast(start == "//" ? "\n" : "*/");
    return true;
  }

  std::string_view text_;
  size_t position_ = 0;
};

// After the word .entry or .func.
std::optional<Function> ParseFunction(Scanner& scanner) {
  Function function;
  if (scanner.Take('(') && !scanner.Enclosed('(', ')')) return std::nullopt;
  function.name = scanner.Token();
  if (scanner.Take('(')) {
    const auto parameters = scanner.Enclosed('(', ')');
    if (!parameters) return std::nullopt;
    function.parameters = *parameters;
  }
  while (!scanner.Take(';')) {
    if (scanner.Take('{')) {
      function.body = scanner.Enclosed('{', '}');
      return function.body ? std::optional(function) : std::nullopt;
    }
    if (scanner.Token().empty()) return std::nullopt;
  }
  return function;
}

// Up to and including the semicolon.
bool ParseOperands(Scanner& scanner, Statement& statement) {
  while (!scanner.Take(';')) {
    const size_t start = scanner.position();
    std::string_view operand;
    for (int depth = 0;;) {
      const char c = scanner.Peek();
      if (c == '\0') return false;
      if (c == ';' || (depth == 0 && scanner.Take(','))) break;
      depth += (c == '(' || c == '[' || c == '{');
      depth -= (c == ')' || c == ']' || c == '}');
      scanner.Token();
      operand = scanner.Since(start);
    }
    statement.operands.push_back(operand);
  }
  return true;
}

}  // namespace

bool Statement::Is(std::string_view prefix) const {
  return opcode.starts_with(prefix) &&
         (opcode.size() == prefix.size() || opcode[prefix.size()] == '.');
}

bool Statement::Has(std::string_view part) const {
  for (size_t dot = opcode.find('.'); dot != opcode.npos;) {
    const size_t next = opcode.find('.', dot + 1);
    if (opcode.substr(dot + 1, next - dot - 1) == part) return true;
    dot = next;
  }
  return false;
}

std::string_view Statement::type() const {
  return opcode.substr(opcode.rfind('.') + 1);
}

std::optional<Object> ParseObject(std::string_view text) {
  Object object;
  Scanner scanner(text);
  for (std::string_view token; !(token = scanner.Token()).empty();) {
    if (token == ".version") {
      object.version = scanner.Token();
    } else if (token == ".target") {
      object.target = scanner.Token();
    } else if (token == ".entry" || token == ".func") {
      std::optional<Function> function = ParseFunction(scanner);
      if (!function) return std::nullopt;
      function->is_kernel = token == ".entry";
      object.functions.push_back(*function);
    }
  }
  return object;
}

std::optional<std::vector<Statement>> ParseBody(std::string_view body) {
  std::vector<Statement> statements;
  Scanner scanner(body);
  while (scanner.Peek() != '\0') {
    if (scanner.Take('{') || scanner.Take('}') || scanner.Take(';')) continue;
    const size_t start = scanner.position();
    Statement statement;
    if (scanner.Take('@')) {
      statement.guard_negated = scanner.Take('!');
      statement.guard = scanner.Token();
    }
    const std::string_view word = scanner.Token();
    if (word == ".loc" || word == ".reg" || word == ".pragma") {
      scanner.SkipPast(word == ".loc" ? "\n" : ";");
      continue;
    }
    if (scanner.Take(':')) {
      // "ld.shared::cta" comes from inline assembly, with who knows what else.
      if (scanner.Peek() == ':' || !statement.guard.empty()) return {};
      statement.label = word;
    } else {
      statement.opcode = word;
      if (!ParseOperands(scanner, statement)) return std::nullopt;
    }
    statement.text = scanner.Since(start);
    statements.push_back(std::move(statement));
  }
  return statements;
}

std::optional<MemoryOperand> ParseMemoryOperand(std::string_view operand) {
  if (!absl::ConsumePrefix(&operand, "[") ||
      !absl::ConsumeSuffix(&operand, "]")) {
    return std::nullopt;
  }
  const size_t plus = operand.find('+');
  const std::string_view base =
      absl::StripAsciiWhitespace(operand.substr(0, plus));
  if (base.empty() || !std::ranges::all_of(base, IsNameCharacter)) return {};
  if (plus == operand.npos) return MemoryOperand{base};
  const std::optional<int64_t> offset =
      ParseInteger(absl::StripAsciiWhitespace(operand.substr(plus + 1)));
  if (!offset) return std::nullopt;
  return MemoryOperand{base, *offset};
}

std::optional<int64_t> ParseInteger(std::string_view operand) {
  const bool negative = absl::ConsumePrefix(&operand, "-");
  int base = operand.starts_with('0') ? 8 : 10;
  if (absl::ConsumePrefix(&operand, "0x")) base = 16;
  uint64_t value = 0;
  const char* const end = operand.data() + operand.size();
  const auto [last, error] = std::from_chars(operand.data(), end, value, base);
  if (error != std::errc() || last != end) return std::nullopt;
  return negative ? -value : value;
}

absl::InlinedVector<std::string_view, 2> NamesIn(std::string_view operand) {
  absl::InlinedVector<std::string_view, 2> names;
  for (size_t start = 0, end = 0; start < operand.size(); start = end + 1) {
    end = start;
    while (end < operand.size() && IsNameCharacter(operand[end])) ++end;
    const bool is_component = start > 0 && operand[start - 1] == '.';
    if (end > start && !absl::ascii_isdigit(operand[start]) && !is_component) {
      names.push_back(operand.substr(start, end - start));
    }
  }
  return names;
}

std::optional<int> TargetOf(const Object& object) {
  int major = 0;
  int target = 0;
  if (!absl::SimpleAtoi(object.version.substr(0, object.version.find('.')),
                        &major) ||
      major < 6 || !object.target.starts_with("sm_") ||
      !absl::SimpleAtoi(object.target.substr(3), &target)) {
    return std::nullopt;
  }
  return target;
}

int BitsOf(std::string_view type) {
  if (type.empty()) return 0;
  type.remove_prefix(1);
  if (type == "64") return 64;
  if (type == "32") return 32;
  if (type == "16") return 16;
  return type == "8" ? 8 : 0;
}

bool IsInteger(std::string_view type) {
  return BitsOf(type) != 0 &&
         (type[0] == 'u' || type[0] == 's' || type[0] == 'b');
}

std::string ApplyEdits(std::string_view text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) {
    return std::pair(edit.old_text.data(), edit.old_text.size());
  });
  std::string result;
  const char* rest = text.data();
  for (const Edit& edit : edits) {
    result.append(rest, edit.old_text.data());
    result.append(edit.new_text);
    rest = edit.old_text.data() + edit.old_text.size();
  }
  return result.append(rest, text.data() + text.size());
}

}  // namespace libacc::ptx
