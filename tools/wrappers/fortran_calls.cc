#include "tools/wrappers/fortran_calls.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "tools/wrappers/fortran_update.h"

namespace libacc {
namespace {

constexpr size_t kNone = std::string::npos;
constexpr char kBlanks[] = " \t";

// What the argument of an attach or detach is taken for. gfortran refuses the
// code for the first unless it is right, so a pointer to a c_ptr stays a call.
enum class Attached { kCPointer, kArray, kFortranPointer, kOther };

class Arguments {
 public:
  // `list` has its parentheses.
  static std::optional<Arguments> Parse(const std::string& list) {
    // An argument list reads like a clause's.
    auto parsed = ParseUpdate("self" + list, Language::kFortran);
    if (!parsed.ok() || !parsed->obstacle.ok()) return std::nullopt;
    return Arguments(std::move(parsed->items));
  }

  size_t size() const { return items_.size(); }

  // The argument at `index` or with `keyword`, or null.
  const Item* Find(size_t index, const char* keyword) const {
    for (const Item& item : items_) {
      if (ValueStart(item) == 0
              ? &item == items_.data() + index
              : absl::StartsWithIgnoreCase(item.text, keyword)) {
        return &item;
      }
    }
    return nullptr;
  }

  static std::string ValueOf(const Item& item) {
    return item.text.substr(ValueStart(item));
  }

  // The list, with `value` for that of `replaced`.
  std::string With(const Item& replaced, const std::string& value) const {
    Statements texts;
    for (const Item& item : items_) {
      texts.push_back(&item == &replaced
                          ? item.text.substr(0, ValueStart(item)) + value
                          : item.text);
    }
    return absl::StrCat("(", absl::StrJoin(texts, ","), ")");
  }

 private:
  explicit Arguments(std::vector<Item> items) : items_(std::move(items)) {}

  static size_t ValueStart(const Item& item) {
    return item.parts.front().name.find('=') + 1;
  }

  std::vector<Item> items_;
};

struct Call {
  std::string before;  // A label, an `if (...)`, both or neither.
  std::string name;    // In lower case.
  Arguments arguments;
};

std::optional<Call> ParseCall(const std::string& statement) {
  absl::StatusOr<std::string> outline = Outline(statement, Language::kFortran);
  if (!outline.ok()) return std::nullopt;
  absl::AsciiStrToLower(&*outline);
  const size_t name = outline->find("acc_");
  const size_t call = outline->rfind("call", name);
  const size_t open = outline->find('(', name);
  if (call == kNone || open == kNone ||
      outline->find_first_not_of(kBlanks, call + 4) != name) {
    return std::nullopt;
  }
  std::optional<Arguments> arguments = Arguments::Parse(statement.substr(open));
  if (!arguments) return std::nullopt;
  return Call{statement.substr(0, call),
              std::string(absl::StripAsciiWhitespace(
                  outline->substr(name, open - name))),
              *std::move(arguments)};
}

// Each of the next two returns what stands for the call, or nothing to keep it.

Statements GuardUpdate(const Call& call) {
  const Item* data = call.arguments.Find(0, "data_arg");
  if (data == nullptr || !NeedsAssociate(*data)) return {};
  return {Associate(Arguments::ValueOf(*data)),
          "call " + call.name + call.arguments.With(*data, kAssociateName),
          "end associate"};
}

// If so, it must not be evaluated twice.
bool MayCallFunction(const Item& item) {
  for (const Part& part : item.parts) {
    for (const Subscript& subscript : part.subscripts) {
      if (absl::StrContains(absl::StrJoin(subscript.fields, ""), '(')) {
        return true;
      }
    }
  }
  return false;
}

// A clause takes a pointer of any rank, and is never given a copy.
Statements LowerAttach(const Call& call, Attached guess) {
  absl::string_view action = call.name;
  const bool queued = absl::ConsumeSuffix(&action, "_async");
  const Item* item = call.arguments.Find(0, "ptr_addr");
  const Item* queue = call.arguments.Find(1, "async_arg");
  if (guess == Attached::kOther || item == nullptr ||
      call.arguments.size() != (queued ? 2 : 1) ||
      (queued && queue == nullptr)) {
    return {};
  }
  const std::string pointer = Arguments::ValueOf(*item);
  std::string directive;
  if (action == "acc_attach") {
    directive = "!$acc enter data attach(" + pointer + ")";
  } else if (action == "acc_detach") {
    directive = "!$acc exit data detach(" + pointer + ")";
  } else if (action == "acc_detach_finalize") {
    directive = "!$acc exit data detach(" + pointer + ") finalize";
  } else {
    return {};
  }
  if (queued) directive += " async(" + Arguments::ValueOf(*queue) + ")";
  // An OpenMP construct that starts with a block would end with it.
  Statements statements = {
      "continue", "block", "use accx_lowered",
      "type(accx_lowered_handle), volatile :: accx_lowered_address"};
  const auto call_with = [&](const std::string& argument) {
    return "call " + call.name + call.arguments.With(*item, argument);
  };
  if (guess == Attached::kCPointer) {
    statements.push_back("if (.false.) accx_lowered_address = " + pointer);
    statements.push_back(call_with(pointer));
  } else if (guess == Attached::kArray && action == "acc_attach" &&
             !MayCallFunction(*item)) {
    // Unlike the clause, the routine knows the rank of a pointer whose parent
    // is absent. The keyword requires it to have an interface.
    statements.insert(
        statements.end(),
        {"logical(4) :: accx_lowered_direct",
         "accx_lowered_direct = accx_lowered_find(" + pointer +
             ", accx_lowered_address)",
         "if (accx_lowered_direct) accx_lowered_direct = "
         "accx_lowered_is_original(" +
             pointer + ", accx_lowered_address)",
         "if (accx_lowered_direct) then",
         absl::StrCat("call ", call.name, "(ptr_addr=", pointer,
                      queued ? ",async_arg=" + Arguments::ValueOf(*queue) : "",
                      ")"),
         "else", directive, "end if"});
  } else {
    // A procedure of the program's own that has this name refuses a c_ptr.
    statements.push_back("if (.false.) " + call_with("accx_lowered_address"));
    statements.push_back(directive);
  }
  statements.push_back("end block");
  return statements;
}

Statements RewriteStatement(const std::string& statement, Attached guess) {
  const std::optional<Call> call = ParseCall(statement);
  if (!call) return {statement};
  Statements result = call->name.starts_with("acc_update_self") ||
                              call->name.starts_with("acc_update_device")
                          ? GuardUpdate(*call)
                          : LowerAttach(*call, guess);
  if (result.empty()) return {statement};
  if (call->before.find('(') == kNone) {
    result.front().insert(0, call->before);
  } else {
    result.insert(result.begin(), call->before + "then");
    result.push_back("end if");
  }
  return result;
}

// The index after the character or literal at `at`.
size_t Next(const std::string& text, size_t at) {
  if (text[at] != '\'' && text[at] != '"') return at + 1;
  return EndOfLiteral(text, at, Language::kFortran);
}

size_t ClosingParenthesis(const std::string& text, size_t open) {
  int depth = 0;
  for (size_t at = open; at < text.size(); at = Next(text, at)) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')' && --depth == 0) return at;
  }
  return kNone;
}

// A true logical(1). There is no room for an ASSOCIATE in an expression, so if
// `data` needs one the kind is invalid, and gfortran refuses it.
std::string ExactFlag(const Item& data) {
  const std::string text = Arguments::ValueOf(data);
  const size_t last = Outline(text, Language::kFortran).value_or("").rfind('%');
  if (last == kNone || !NeedsAssociate(data)) return ".true._1";
  return "logical(.true.,1-size(shape(" + text.substr(0, last) + ")))";
}

// If a call of acc_is_present starts at `at`, makes it select the module's form
// that sees no copy. Returns the index of the name, which may have moved.
size_t MakeQueryExact(std::string& line, size_t at) {
  constexpr char kName[] = "acc_is_present";
  if (!absl::StartsWithIgnoreCase({&line[at], line.size() - at}, kName))
    return at;
  const size_t open = line.find_first_not_of(kBlanks, at + sizeof(kName) - 1);
  if (open == kNone || line[open] != '(') return at;
  const size_t close = ClosingParenthesis(line, open);
  if (close == kNone) return at;
  const auto arguments = Arguments::Parse(line.substr(open, close - open + 1));
  const Item* data = arguments ? arguments->Find(0, "data_arg") : nullptr;
  if (data == nullptr) return at;
  constexpr std::string_view kConversion = "logical(";
  line.insert(close, ",accx_exact=" + ExactFlag(*data) + "),4");
  line.insert(at, kConversion);
  return at + kConversion.size();
}

std::string MakeQueriesExact(std::string line) {
  bool after_name = false;  // As in `function acc_is_present(a)`.
  for (size_t at = 0; at < line.size(); at = Next(line, at)) {
    if (!after_name) at = MakeQueryExact(line, at);
    if (!absl::ascii_isblank(line[at])) {
      after_name =
          absl::ascii_isalnum(line[at]) || line[at] == '_' || line[at] == '%';
    }
  }
  return line;
}

Statements SplitStatements(const std::string& line) {
  const std::string outline = Outline(line, Language::kFortran).value_or("");
  Statements statements;
  for (size_t begin = 0; begin < line.size();) {
    const size_t end = std::min(outline.find(';', begin), line.size());
    statements.push_back(line.substr(begin, end - begin));
    begin = end + 1;
  }
  return statements;
}

}  // namespace

std::vector<Statements> RewriteCalls(const std::string& line,
                                     Ambition ambition) {
  if (!absl::StrContains(absl::AsciiStrToLower(line), "acc_")) return {};
  const Statements original = SplitStatements(line);
  std::vector<Statements> guesses;
  const auto offer = [&](const std::string& text, Attached guess) {
    Statements statements;
    for (const std::string& statement : SplitStatements(text)) {
      std::ranges::move(RewriteStatement(statement, guess),
                        std::back_inserter(statements));
    }
    if (statements != original &&
        std::ranges::count(guesses, statements) == 0) {
      guesses.push_back(std::move(statements));
    }
  };
  if (ambition == Ambition::kAll) {
    for (const std::string& text : {MakeQueriesExact(line), line}) {
      for (const Attached guess :
           {Attached::kCPointer, Attached::kArray, Attached::kFortranPointer,
            Attached::kOther}) {
        offer(text, guess);
      }
    }
  }
  offer(line, Attached::kOther);
  return guesses;
}

}  // namespace libacc
