#include "tools/wrappers/update_directive.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

constexpr size_t kNone = std::string_view::npos;

std::string Trimmed(const std::string& text) {
  return std::string(absl::StripAsciiWhitespace(text));
}

absl::Status Refusal(const auto&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(pieces...));
}

// Reads the clauses of one directive, whose brackets are known to match.
class Parser {
 public:
  explicit Parser(Language language) : language_(language) {}

  UpdateDirective Parse(const std::string& text, std::string outline) && {
    if (in_fortran()) absl::AsciiStrToLower(&outline);
    constexpr char kGaps[] = " \t,";
    for (size_t at = outline.find_first_not_of(kGaps); at != kNone;
         at = outline.find_first_not_of(kGaps, at)) {
      const std::string keyword = KeywordAt(outline, at);
      at += keyword.size();
      std::optional<std::string> argument;
      if (const size_t open = outline.find_first_not_of(" \t", at);
          open != kNone && outline[open] == '(') {
        at = outline.find(')', open) + 1;
        argument = Trimmed(text.substr(open + 1, at - open - 2));
      }
      directive_.obstacle.Update(AddClause(keyword, argument));
    }
    return std::move(directive_);
  }

 private:
  bool in_fortran() const { return language_ == Language::kFortran; }

  // By prefix, since in fixed form nothing need separate two clauses.
  static std::string KeywordAt(std::string_view outline, size_t at) {
    for (const char* keyword : {"async", "device_type", "device", "host",
                                "if_present", "if", "self", "wait"}) {
      if (outline.substr(at).starts_with(keyword)) return keyword;
    }
    return std::string(
        outline.substr(at, outline.find_first_of(" \t,(", at + 1) - at));
  }

  absl::Status AddClause(const std::string& keyword,
                         const std::optional<std::string>& argument) {
    if (argument == "") return Refusal("'", keyword, "()' is empty");
    if (keyword == "wait") {
      directive_.waits.push_back(argument.value_or(""));
      return absl::OkStatus();
    }
    if (keyword == "async") {
      return SetOnce(directive_.async, keyword, argument.value_or(""));
    }
    if (keyword == "if_present" && !argument) {
      directive_.if_present = true;
      return absl::OkStatus();
    }
    if (keyword == "if" && argument) {
      return SetOnce(directive_.condition, keyword, *argument);
    }
    if ((keyword == "self" || keyword == "host") && argument) {
      return AddItems(Item::Direction::kSelf, *argument);
    }
    if (keyword == "device" && argument) {
      return AddItems(Item::Direction::kDevice, *argument);
    }
    return Refusal("'", keyword, argument ? "(...)" : "",
                   "' is not a clause that can be lowered");
  }

  static absl::Status SetOnce(std::optional<std::string>& slot,
                              const std::string& keyword, std::string value) {
    if (slot) return Refusal("'", keyword, "' appears twice");
    slot = std::move(value);
    return absl::OkStatus();
  }

  absl::Status AddItems(Item::Direction direction, const std::string& list) {
    ASSIGN_OR_RETURN(const std::vector<std::string> entries, SplitList(list));
    for (const std::string& text : entries) {
      Item& item = directive_.items.emplace_back(Item{direction, text});
      directive_.obstacle.Update(AddParts(item));
    }
    return absl::OkStatus();
  }

  // At the commas, but for those between a template's arguments.
  absl::StatusOr<std::vector<std::string>> SplitList(
      const std::string& list) const {
    ASSIGN_OR_RETURN(std::string outline, Outline(list, language_));
    int angles = 0;
    for (char& c : outline) {
      if (language_ == Language::kCxx && c == '<') ++angles;
      if (c == '>' && angles > 0) --angles;
      if (angles > 0) c = ' ';
    }
    return Split(list, outline, ',');
  }

  static std::vector<std::string> Split(const std::string& text,
                                        const std::string& outline,
                                        char separator) {
    std::vector<std::string> pieces;
    for (size_t begin = 0; begin <= text.size();) {
      const size_t end = std::min(outline.find(separator, begin), text.size());
      pieces.push_back(Trimmed(text.substr(begin, end - begin)));
      begin = end + 1;
    }
    return pieces;
  }

  absl::Status AddParts(Item& item) const {
    ASSIGN_OR_RETURN(const std::string outline, Outline(item.text, language_));
    const char* brackets = in_fortran() ? "()" : "[]";
    for (size_t at = 0; at < outline.size();) {
      const size_t open = outline.find(brackets[0], at);
      const std::string name = Trimmed(item.text.substr(at, open - at));
      if (!name.empty() || item.parts.empty() || in_fortran()) {
        item.parts.push_back({name});
      }
      if (open == kNone) break;
      at = outline.find(brackets[1], open) + 1;
      RETURN_IF_ERROR(AddSubscripts(item.text.substr(open + 1, at - open - 2),
                                    item.parts.back()));
    }
    if (item.parts.empty() || item.parts.front().name.empty()) {
      return Refusal("a variable's name is missing");
    }
    return absl::OkStatus();
  }

  absl::Status AddSubscripts(const std::string& inside, Part& part) const {
    std::vector<std::string> texts = {inside};
    if (in_fortran()) {
      ASSIGN_OR_RETURN(texts, SplitList(inside));
    }
    for (const std::string& text : texts) {
      ASSIGN_OR_RETURN(std::string outline, Outline(text, language_));
      if (!in_fortran()) HideOperatorColons(outline);
      const auto& [fields] =
          part.subscripts.emplace_back(Subscript{Split(text, outline, ':')});
      if (fields.size() > 3 || (fields.size() != 2 && fields.back().empty())) {
        return Refusal("'", text, "' is not a subscript");
      }
    }
    return absl::OkStatus();
  }

  // Those of `c ? a : b` and, in C++, of `std::size`.
  void HideOperatorColons(std::string& outline) const {
    int open_questions = 0;
    for (size_t i = 0; i < outline.size(); ++i) {
      if (outline[i] == '?') ++open_questions;
      if (outline[i] != ':') continue;
      if (language_ == Language::kCxx && outline[i + 1] == ':' &&
          outline[i + 2] != ':') {
        outline[i] = outline[i + 1] = ' ';
      } else if (open_questions > 0) {
        --open_questions;
        outline[i] = ' ';
      }
    }
  }

  const Language language_;
  UpdateDirective directive_;
};

}  // namespace

bool Item::HasRange() const {
  return std::ranges::any_of(parts, [](const Part& part) {
    return std::ranges::any_of(part.subscripts, &Subscript::is_range);
  });
}

absl::StatusOr<UpdateDirective> ParseUpdate(std::string_view clauses,
                                            Language language) {
  ASSIGN_OR_RETURN(std::string outline, Outline(clauses, language));
  return Parser(language).Parse(std::string(clauses), std::move(outline));
}

}  // namespace libacc
