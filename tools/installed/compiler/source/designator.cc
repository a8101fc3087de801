#include "tools/installed/compiler/source/designator.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace libacc::source {
namespace {

// Each of these returns false if the text is malformed.

bool AddSubscript(std::string_view text, Language language,
                  Designator& designator) {
  std::vector<std::string> parts = SplitAtColons(text, language);
  const bool is_range = parts.size() > 1;
  if (parts.size() > 3 || Trim(text).empty()) return false;
  parts.resize(3);
  designator.path.back().subscripts.push_back(
      {is_range, !parts[0].empty(), !parts[1].empty(), !parts[2].empty()});
  for (std::string& part : parts) {
    if (!part.empty()) designator.subscripts.push_back(std::move(part));
  }
  return true;
}

bool TakeMember(std::string_view& text, Language language,
                Designator& designator) {
  text = Trim(text);
  std::string name(LeadingName(text));
  text.remove_prefix(name.size());
  if (language == Language::kFortran) absl::AsciiStrToLower(&name);
  designator.path.push_back({.member = name});
  return !name.empty();
}

bool TakeFortranStep(std::string_view& text, Designator& designator) {
  constexpr Language kLanguage = Language::kFortran;
  if (absl::ConsumePrefix(&text, "%")) {
    return TakeMember(text, kLanguage, designator);
  }
  const auto subscripts = TakeParentheses(text, kLanguage);
  if (!subscripts) return false;
  designator.path.emplace_back();
  for (const std::string& subscript : Split(*subscripts, ',', kLanguage)) {
    if (!AddSubscript(subscript, kLanguage, designator)) return false;
  }
  return true;
}

bool TakeCStep(std::string_view& text, Language language,
               Designator& designator) {
  if (absl::ConsumePrefix(&text, ".")) {
    return TakeMember(text, language, designator);
  }
  designator.path.emplace_back();
  if (absl::ConsumePrefix(&text, "->")) {
    return AddSubscript("0", language, designator) &&
           TakeMember(text, language, designator);
  }
  const size_t end = EndOfBrackets(text, 0, language);
  if (!text.starts_with('[') || end == kNone) return false;
  const std::string_view inside = text.substr(1, end - 2);
  text.remove_prefix(end);
  return AddSubscript(inside, language, designator);
}

size_t LengthOfCRoot(std::string_view text, Language language) {
  const std::string outline = Outline(text, language);
  for (size_t open = 0; (open = outline.find('[', open)) != kNone; ++open) {
    const size_t close = outline.find(']', open);
    const std::string_view inside = text.substr(open + 1, close - open - 1);
    if (SplitAtColons(inside, language).size() > 1) return open;
  }
  return text.size();
}

bool MayBeRoot(std::string_view root, Language language) {
  if (root.empty() || absl::ascii_isdigit(root.front())) return false;
  return SplitAtColons(root, language).size() == 1;
}

}  // namespace

absl::StatusOr<Designator> ParseDesignator(std::string_view text,
                                           Language language) {
  const bool in_fortran = language == Language::kFortran;
  const size_t root_size =
      in_fortran ? LeadingName(text).size() : LengthOfCRoot(text, language);
  Designator designator = {std::string(Trim(text.substr(0, root_size)))};
  bool is_valid = MayBeRoot(designator.root, language);
  for (std::string_view rest = text.substr(root_size);
       is_valid && !(rest = Trim(rest)).empty();) {
    is_valid = in_fortran ? TakeFortranStep(rest, designator)
                          : TakeCStep(rest, language, designator);
  }
  if (!is_valid) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", text, "' is not a variable, a member or a subarray"));
  }
  // this[0:1] is the object.
  if (language == Language::kCxx && designator.root == "this" &&
      designator.path.size() == 1) {
    return Designator{"this"};
  }
  return designator;
}

std::vector<std::string> SplitAtColons(std::string_view text,
                                       Language language) {
  const std::string outline = Outline(text, language);
  std::vector<std::string> parts;
  size_t begin = 0;
  int open_conditions = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (outline[i] == '?') ++open_conditions;
    if (outline[i] != ':') continue;
    if (language == Language::kCxx && text.substr(i).starts_with("::") &&
        !LeadingName(Trim(text.substr(i + 2))).empty()) {
      ++i;
    } else if (open_conditions > 0) {
      --open_conditions;
    } else {
      parts.emplace_back(Trim(text.substr(begin, i - begin)));
      begin = i + 1;
    }
  }
  parts.emplace_back(Trim(text.substr(begin)));
  return parts;
}

}  // namespace libacc::source
