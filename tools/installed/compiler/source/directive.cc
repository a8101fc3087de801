#include "tools/installed/compiler/source/directive.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "runtime/base/status.h"

namespace libacc::source {
namespace {

using Kind = Directive::Kind;

struct Form {
  std::string_view name;
  Kind kind;
  std::string_view clauses;
  bool takes_data_clauses = false;
  bool is_combined = false;
};

constexpr std::string_view kDataClauses =
    "copy copyin copyout create no_create present deviceptr attach default";
constexpr std::string_view kLoopClauses =
    "collapse gang worker vector seq independent auto tile private reduction "
    "device_type";
constexpr std::string_view kSerialClauses =
    "async wait if self reduction private firstprivate device_type";
constexpr std::string_view kParallelClauses =
    "async wait if self reduction private firstprivate device_type num_gangs "
    "num_workers vector_length";

// A name comes before any that it starts with.
constexpr Form kForms[] = {
    {"parallel loop", Kind::kParallel, kParallelClauses, true, true},
    {"kernels loop", Kind::kKernels, kParallelClauses, true, true},
    {"serial loop", Kind::kSerial, kSerialClauses, true, true},
    {"parallel", Kind::kParallel, kParallelClauses, true},
    {"kernels", Kind::kKernels, kParallelClauses, true},
    {"serial", Kind::kSerial, kSerialClauses, true},
    {"loop", Kind::kLoop, kLoopClauses},
    {"data", Kind::kData, "if async wait device_type", true},
    {"host_data", Kind::kHostData, "use_device if if_present"},
    {"enter data", Kind::kEnterData, "if async wait copyin create attach"},
    {"exit data", Kind::kExitData,
     "if async wait copyout delete detach finalize"},
    {"update", Kind::kUpdate,
     "async wait device_type if if_present self device"},
    {"wait", Kind::kWait, "async if"},
    {"init", Kind::kInit, "device_type device_num if"},
    {"shutdown", Kind::kShutdown, "device_type device_num if"},
    {"set", Kind::kSet, "default_async device_type device_num if"},
    {"declare", Kind::kDeclare,
     "copy copyin copyout create present deviceptr device_resident link"},
    {"routine", Kind::kRoutine,
     "gang worker vector seq bind device_type nohost"},
    {"atomic", Kind::kAtomic, "read write update capture if"},
    {"cache", Kind::kCache, ""},
};

constexpr std::pair<std::string_view, std::string_view> kAliases[] = {
    {"pcopy", "copy"},       {"present_or_copy", "copy"},
    {"pcopyin", "copyin"},   {"present_or_copyin", "copyin"},
    {"pcopyout", "copyout"}, {"present_or_copyout", "copyout"},
    {"pcreate", "create"},   {"present_or_create", "create"},
    {"host", "self"},        {"dtype", "device_type"},
};

constexpr std::string_view kTakeNoArgument =
    "seq independent auto finalize if_present nohost read write update capture";
constexpr std::string_view kMayTakeArgument = "async wait gang worker vector";
constexpr std::string_view kAppearOnce =
    "if async num_gangs num_workers vector_length default collapse tile bind "
    "device_num default_async";
constexpr std::string_view kDeviceSpecific =
    "async wait num_gangs num_workers vector_length collapse gang worker "
    "vector seq independent auto tile bind";

template <typename... Pieces>
absl::Status Invalid(const Pieces&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(pieces...));
}

bool Allows(const Form& form, std::string_view clause) {
  return IsOneOf(clause, form.clauses) ||
         (form.takes_data_clauses && IsOneOf(clause, kDataClauses)) ||
         (form.is_combined && IsOneOf(clause, kLoopClauses));
}

std::string_view WithoutAlias(std::string_view name, const Form& form) {
  if (name == "host" && form.kind != Kind::kUpdate) return name;
  for (const auto& [alias, meaning] : kAliases) {
    if (name == alias) return meaning;
  }
  return name;
}

// Fortran's keywords have any case, and need no blanks between them.
bool TakeWords(std::string_view& text, std::string_view words,
               Language language) {
  std::string_view rest = text;
  for (const std::string_view word : absl::StrSplit(words, ' ')) {
    rest = Trim(rest);
    if (language == Language::kFortran ? !absl::StartsWithIgnoreCase(rest, word)
                                       : LeadingName(rest) != word) {
      return false;
    }
    rest.remove_prefix(word.size());
  }
  text = Trim(rest);
  return true;
}

// The length of the clause's name that `word` starts with, or 0. In Fortran,
// more names may follow it, as in `gangvector`.
size_t LengthOfClauseName(std::string_view word, const Form& form,
                          Language language) {
  if (Allows(form, WithoutAlias(word, form))) return word.size();
  constexpr size_t kLongestRun = 64;
  if (language != Language::kFortran || word.size() > kLongestRun) return 0;
  for (size_t size = word.size(); size-- > 1;) {
    if (Allows(form, word.substr(0, size)) &&
        LengthOfClauseName(word.substr(size), form, language) > 0) {
      return size;
    }
  }
  return 0;
}

absl::StatusOr<Clause> TakeClause(std::string_view& text, const Form& form,
                                  Language language) {
  std::string word(LeadingName(text));
  if (word.empty()) return Invalid("expected a clause at '", text, "'");
  if (language == Language::kFortran) absl::AsciiStrToLower(&word);
  const size_t size = LengthOfClauseName(word, form, language);
  if (size == 0) return Invalid("'", form.name, "' has no clause '", word, "'");
  word.resize(size);
  text = Trim(text.substr(size));

  const Clause clause = {
      std::string(WithoutAlias(word, form)),
      std::string(TakeParentheses(text, language).value_or(""))};
  const bool takes_none = IsOneOf(clause.name, kTakeNoArgument);
  const bool may_lack = IsOneOf(clause.name, kMayTakeArgument) ||
                        (clause.name == "self" && form.kind != Kind::kUpdate);
  if (takes_none && !clause.argument.empty()) {
    return Invalid("'", word, "' takes no argument");
  }
  if (!takes_none && !may_lack && clause.argument.empty()) {
    return Invalid("'", word, "' needs an argument in parentheses");
  }
  return clause;
}

// How well a device_type clause fits an NVIDIA GPU.
enum class Fit { kNone, kAnyDevice, kNamed };

Fit FitOf(const Clause& device_type, Language language) {
  Fit fit = Fit::kNone;
  for (const std::string& name :
       Split(absl::AsciiStrToLower(device_type.argument), ',', language)) {
    if (IsOneOf(name, "nvidia acc_device_nvidia")) return Fit::kNamed;
    if (name == "*") fit = Fit::kAnyDevice;
  }
  return fit;
}

// The default clauses that a device-specific one takes the place of.
std::string_view Overridden(const Clause& clause, Kind kind) {
  if (IsOneOf(clause.name, "gang worker vector seq") &&
      kind == Kind::kRoutine) {
    return "gang worker vector seq";
  }
  if (clause.name == "seq") return "gang worker vector seq auto independent";
  if (IsOneOf(clause.name, "auto independent")) return "seq auto independent";
  if (clause.name == "gang") return "gang seq";
  if (clause.name == "worker") return "worker seq";
  if (clause.name == "vector") return "vector seq";
  return clause.name;
}

void ResolveDeviceTypes(Directive& directive, Language language) {
  const std::vector<Clause> all = std::exchange(directive.clauses, {});
  Fit best = Fit::kAnyDevice;
  for (const Clause& clause : all) {
    if (clause.name == "device_type") {
      best = std::max(best, FitOf(clause, language));
    }
  }
  std::vector<Clause> specific;
  std::optional<Fit> group;
  for (const Clause& clause : all) {
    if (clause.name == "device_type") {
      group = FitOf(clause, language);
    } else if (!group || !IsOneOf(clause.name, kDeviceSpecific)) {
      directive.clauses.push_back(clause);
    } else if (group == best) {
      specific.push_back(clause);
    }
  }
  for (const Clause& clause : specific) {
    directive.Remove(Overridden(clause, directive.kind));
  }
  directive.clauses.insert(directive.clauses.end(), specific.begin(),
                           specific.end());
}

// The clauses of which the directive needs one. gfortran takes `enter data`,
// `exit data` and `host_data` with none, so they need none here.
std::string_view Required(Kind kind) {
  if (kind == Kind::kUpdate) return "self device";
  return kind == Kind::kSet ? "default_async device_num device_type" : "";
}

absl::Status CheckClauses(const Directive& directive) {
  for (const Clause& clause : directive.clauses) {
    if (IsOneOf(clause.name, kAppearOnce) &&
        directive.Find(clause.name) != &clause) {
      return Invalid("'", clause.name, "' appears twice");
    }
  }
  const std::string_view required = Required(directive.kind);
  if (!required.empty() && directive.Find(required) == nullptr) {
    return Invalid("'", directive.name(),
                   "' needs one of the clauses: ", required);
  }
  return absl::OkStatus();
}

}  // namespace

std::string_view Directive::name() const {
  for (const Form& form : kForms) {
    if (form.kind == kind && form.is_combined == is_combined) return form.name;
  }
  return "";
}

const Clause* Directive::Find(std::string_view names) const {
  for (const Clause& clause : clauses) {
    if (IsOneOf(clause.name, names)) return &clause;
  }
  return nullptr;
}

void Directive::Remove(std::string_view names) {
  std::erase_if(clauses,
                [&](const Clause& each) { return IsOneOf(each.name, names); });
}

absl::StatusOr<Directive> ParseDirective(std::string_view text,
                                         Language language) {
  const bool is_end =
      language == Language::kFortran && TakeWords(text, "end", language);
  const Form* form = std::ranges::find_if(kForms, [&](const Form& each) {
    return TakeWords(text, each.name, language);
  });
  if (form == std::end(kForms)) return Directive{};
  Directive directive = {form->kind, form->is_combined, is_end};
  if (is_end) {
    if (text.empty()) return directive;
    return Invalid("'end ", form->name, "' takes no clauses");
  }

  RETURN_IF_ERROR(CheckBrackets(text, language));
  if (form->kind == Kind::kWait) {
    directive.clauses.push_back(
        {"wait", std::string(TakeParentheses(text, language).value_or(""))});
  } else if (form->kind == Kind::kRoutine) {
    directive.routine_name = TakeParentheses(text, language).value_or("");
  } else if (form->kind == Kind::kCache && !TakeParentheses(text, language)) {
    return Invalid("'cache' needs a list in parentheses");
  }
  while (!(text = Trim(text)).empty()) {
    if (text.starts_with(',')) text = Trim(text.substr(1));
    ASSIGN_OR_RETURN(Clause clause, TakeClause(text, *form, language));
    directive.clauses.push_back(std::move(clause));
  }
  // On these, device_type names the device to act on.
  if (!IsOneOf(form->name, "init shutdown set")) {
    ResolveDeviceTypes(directive, language);
  }
  RETURN_IF_ERROR(CheckClauses(directive));
  return directive;
}

std::string Spell(const Directive& directive, std::string_view names) {
  std::string text =
      absl::StrCat(directive.is_end ? "end " : "", directive.name());
  if (!directive.routine_name.empty()) {
    absl::StrAppend(&text, "(", directive.routine_name, ")");
  }
  for (const auto& [name, argument] : directive.clauses) {
    if (!IsOneOf(name, names)) continue;
    absl::StrAppend(&text, " ", name);
    if (!argument.empty()) absl::StrAppend(&text, "(", argument, ")");
  }
  return text;
}

bool TakeModifier(std::string_view& argument, std::string_view modifier) {
  if (!absl::EqualsIgnoreCase(LeadingName(argument), modifier)) return false;
  const std::string_view rest = Trim(argument.substr(modifier.size()));
  if (!rest.starts_with(':') || rest.starts_with("::")) return false;
  argument = Trim(rest.substr(1));
  return true;
}

}  // namespace libacc::source
