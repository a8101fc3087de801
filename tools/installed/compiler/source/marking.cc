#include "tools/installed/compiler/source/marking.h"

#include <optional>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "runtime/base/status.h"
#include "tools/installed/compiler/source/designator.h"

namespace libacc::source {
namespace {

using Item = marker::Clause;
using Kind = Directive::Kind;
template <typename T>
using Entry = std::pair<std::string_view, T>;

constexpr Entry<Item> kItems[] = {
    {"copy", Item::kCopy},
    {"copyin", Item::kCopyIn},
    {"copyout", Item::kCopyOut},
    {"create", Item::kCreate},
    {"present", Item::kPresent},
    {"no_create", Item::kNoCreate},
    {"delete", Item::kDelete},
    {"deviceptr", Item::kDevicePointer},
    {"device_resident", Item::kDeviceResident},
    {"attach", Item::kAttach},
    {"detach", Item::kDetach},
    {"self", Item::kSelf},
    {"device", Item::kDevice},
    {"use_device", Item::kUseDevice},
    {"private", Item::kPrivate},
    {"firstprivate", Item::kFirstPrivate},
    {"reduction", Item::kReduction},
    {"async", Item::kAsync},
    {"wait", Item::kWait},
    {"num_gangs", Item::kNumGangs},
    {"num_workers", Item::kNumWorkers},
    {"vector_length", Item::kVectorLength},
    {"device_type", Item::kDeviceType},
    {"device_num", Item::kDeviceNum},
    {"default_async", Item::kDefaultAsync},
    {"finalize", Item::kFinalize},
    {"if_present", Item::kIfPresent},
    {"default", Item::kDefaultNone},
};

constexpr Entry<marker::Directive> kDirectives[] = {
    {"parallel", marker::Directive::kParallel},
    {"kernels", marker::Directive::kKernels},
    {"serial", marker::Directive::kSerial},
    {"loop", marker::Directive::kLoop},
    {"data", marker::Directive::kData},
    {"host_data", marker::Directive::kHostData},
    {"enter", marker::Directive::kEnterData},
    {"exit", marker::Directive::kExitData},
    {"update", marker::Directive::kUpdate},
    {"wait", marker::Directive::kWait},
    {"init", marker::Directive::kInit},
    {"shutdown", marker::Directive::kShutdown},
    {"set", marker::Directive::kSet},
    {"declare", marker::Directive::kDeclare},
};

// The values of acc_device_t.
constexpr Entry<std::string_view> kDeviceTypes[] = {
    {"*", "1"},        {"default", "1"}, {"host", "2"},   {"multicore", "2"},
    {"not_host", "4"}, {"nvidia", "5"},  {"radeon", "8"}, {"emulated", "16"},
};
constexpr char kAsyncNoValue[] = "-1";

// Partial results of `-` are added, too.
constexpr Entry<std::string_view> kCOperators[] = {
    {"+", "+"}, {"-", "+"}, {"*", "*"}, {"max", "max"}, {"min", "min"},
    {"&", "&"}, {"|", "|"}, {"^", "^"}, {"&&", "&&"},   {"||", "||"},
};
constexpr Entry<std::string_view> kFortranOperators[] = {
    {"+", "+"},      {"-", "+"},     {"*", "*"},      {"max", "max"},
    {"min", "min"},  {"iand", "&"},  {"ior", "|"},    {"ieor", "^"},
    {".and.", "&&"}, {".or.", "||"}, {".eqv.", "=="}, {".neqv.", "!="},
};

template <typename T, size_t kSize>
std::optional<T> LookUp(const Entry<T> (&table)[kSize], std::string_view key) {
  for (const auto& [name, value] : table) {
    if (name == key) return value;
  }
  return std::nullopt;
}

template <typename... Pieces>
absl::Status Invalid(const Pieces&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(pieces...));
}

// `copyin(readonly: a)` has the modifier `readonly`, and `reduction(+: a)` `+`.
std::pair<std::string, std::string_view> SplitModifier(const Clause& clause) {
  const std::string_view argument = clause.argument;
  const size_t colon = argument.find_first_of(":([");
  const bool has_modifier =
      colon != kNone && argument[colon] == ':' &&
      (clause.name == "reduction" || !argument.substr(colon).starts_with("::"));
  if (!has_modifier) return {"", argument};
  return {absl::AsciiStrToLower(Trim(argument.substr(0, colon))),
          argument.substr(colon + 1)};
}

absl::StatusOr<std::string> ModifierOf(const Clause& clause,
                                       Language language) {
  const std::string modifier = SplitModifier(clause).first;
  if (clause.name == "reduction") {
    const auto spelling = language == Language::kFortran
                              ? LookUp(kFortranOperators, modifier)
                              : LookUp(kCOperators, modifier);
    if (spelling) return std::string(*spelling);
    return Invalid("'reduction' needs an operator and a colon, as in ",
                   "reduction(+:sum), and not '", clause.argument, "'");
  }
  if (modifier.empty() || (modifier == "readonly" && clause.name == "copyin") ||
      (modifier == "zero" && IsOneOf(clause.name, "create copyout"))) {
    return modifier;
  }
  return Invalid("'", clause.name, "' has no modifier '", modifier, "'");
}

absl::StatusOr<std::vector<std::string>> ExpressionsOf(std::string_view list,
                                                       Language language) {
  std::vector<std::string> expressions = Split(list, ',', language);
  for (const std::string& expression : expressions) {
    if (expression.empty()) {
      return Invalid("an expression is missing in '", list, "'");
    }
  }
  return expressions;
}

// [devnum: device :] [queues:] list
absl::Status AddWait(std::string_view argument, Language language,
                     Marking& marking) {
  std::string queues(argument);
  if (TakeModifier(argument, "devnum")) {
    const std::vector<std::string> parts = SplitAtColons(argument, language);
    if (parts[0].empty()) return Invalid("'devnum:' needs a device number");
    marking.AddInteger(Item::kWaitDevice, parts[0]);
    queues = absl::StrJoin(std::span(parts).subspan(1), ":");
  }
  argument = queues;
  TakeModifier(argument, "queues");
  if (argument.empty()) {
    marking.marker.items.push_back({Item::kWaitAll});
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const auto expressions, ExpressionsOf(argument, language));
  for (const std::string& queue : expressions) {
    marking.AddInteger(Item::kWait, queue);
  }
  return absl::OkStatus();
}

absl::Status AddDeviceTypes(std::string_view list, Language language,
                            Marking& marking) {
  for (const std::string& name :
       Split(absl::AsciiStrToLower(list), ',', language)) {
    const auto number =
        LookUp(kDeviceTypes, absl::StripPrefix(name, "acc_device_"));
    if (!number) {
      return Invalid("there is no device type '", name,
                     "'; write nvidia, host or default");
    }
    marking.AddInteger(Item::kDeviceType, *number);
  }
  return absl::OkStatus();
}

// A launch has one dimension of gangs, with as many as all of these together.
absl::Status AddGangs(std::string_view list, Language language,
                      Marking& marking) {
  ASSIGN_OR_RETURN(const auto sizes, ExpressionsOf(list, language));
  if (sizes.size() > 3) return Invalid("gangs have at most three dimensions");
  marking.AddInteger(Item::kNumGangs,
                     sizes.size() == 1
                         ? sizes[0]
                         : absl::StrCat("(", absl::StrJoin(sizes, ")*("), ")"));
  return absl::OkStatus();
}

absl::Status AddDefault(std::string_view argument, Marking& marking) {
  const std::string value = absl::AsciiStrToLower(argument);
  if (!IsOneOf(value, "none present")) {
    return Invalid("'default' takes none or present, and not '", argument, "'");
  }
  marking.marker.items.push_back(
      {value == "none" ? Item::kDefaultNone : Item::kDefaultPresent});
  return absl::OkStatus();
}

absl::Status AddSetting(Item item, std::string_view argument, Language language,
                        Marking& marking) {
  switch (item) {
    case Item::kWait:
      return AddWait(argument, language, marking);
    case Item::kDeviceType:
      return AddDeviceTypes(argument, language, marking);
    case Item::kNumGangs:
      return AddGangs(argument, language, marking);
    case Item::kDefaultNone:
      return AddDefault(argument, marking);
    case Item::kFinalize:
    case Item::kIfPresent:
      marking.marker.items.push_back({item});
      return absl::OkStatus();
    default:
      marking.AddInteger(item, argument.empty() ? kAsyncNoValue : argument);
      return absl::OkStatus();
  }
}

void AddCondition(const Directive& directive, Language language,
                  Marking& marking) {
  const bool in_fortran = language == Language::kFortran;
  std::vector<std::string> terms;
  if (const Clause* clause = directive.Find("if")) {
    terms.push_back(clause->argument);
  }
  if (const Clause* self = directive.Find("self");
      self != nullptr && directive.is_compute()) {
    if (self->argument.empty()) {
      terms.emplace_back(in_fortran ? ".false." : "0");
    } else {
      terms.push_back(
          absl::StrCat(in_fortran ? ".not.(" : "!(", self->argument, ")"));
    }
  }
  if (terms.empty()) return;
  const std::string condition =
      terms.size() == 1 ? terms[0]
                        : absl::StrCat("(", terms[0],
                                       in_fortran ? ").and." : ")&&", terms[1]);
  marking.marker.items.push_back({.clause = Item::kCondition});
  marking.operands.push_back({Operand::Role::kCondition, condition});
}

absl::Status AddClauses(const Directive& directive, Language language,
                        Marking& marking) {
  AddCondition(directive, language, marking);
  for (const auto& [name, argument] : directive.clauses) {
    const std::optional<Item> item = LookUp(kItems, name);
    if (!item || marker::NamesVariable(*item)) continue;
    RETURN_IF_ERROR(AddSetting(*item, argument, language, marking));
  }
  for (const Clause& clause : directive.clauses) {
    const std::optional<Item> item = LookUp(kItems, clause.name);
    if (!item || !marker::NamesVariable(*item)) continue;
    if (item == Item::kSelf && directive.is_compute()) continue;
    ASSIGN_OR_RETURN(const std::string modifier, ModifierOf(clause, language));
    for (const std::string& variable : VariablesOf(clause, language)) {
      RETURN_IF_ERROR(marking.AddVariable(*item, variable, language, modifier));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Marking::AddVariable(marker::Clause clause, std::string_view text,
                                  Language language,
                                  std::string_view modifier) {
  if (text.empty()) return Invalid("a variable is missing in a list");
  ASSIGN_OR_RETURN(Designator designator, ParseDesignator(text, language));
  marker.items.push_back({clause, std::string(modifier), std::string(text),
                          std::move(designator.path)});
  operands.push_back({Operand::Role::kRoot, std::move(designator.root)});
  for (std::string& subscript : designator.subscripts) {
    operands.push_back({Operand::Role::kInteger, std::move(subscript)});
  }
  return absl::OkStatus();
}

void Marking::AddInteger(marker::Clause clause, std::string_view expression) {
  marker.items.push_back({.clause = clause});
  operands.push_back({Operand::Role::kInteger, std::string(expression)});
}

Marking StartMarking(marker::Directive directive, const Position& position) {
  return {
      {.directive = directive, .file = position.file, .line = position.line}};
}

bool NeedsMarker(const Directive& directive) {
  if (directive.kind == Kind::kLoop) {
    return directive.Find("private reduction") != nullptr;
  }
  return !directive.is_end && directive.kind <= Kind::kDeclare;
}

absl::StatusOr<Marking> Mark(const Directive& directive,
                             const Position& position, Language language) {
  const auto kind = LookUp(kDirectives, LeadingName(directive.name()));
  if (!kind) return position.Error("this directive has no marker");
  Marking marking = StartMarking(*kind, position);
  const absl::Status status = AddClauses(directive, language, marking);
  if (!status.ok()) return position.Error(status.message());
  return marking;
}

std::string RemainderForGcc(const Directive& directive) {
  switch (directive.kind) {
    case Kind::kParallel:
    case Kind::kKernels:
    case Kind::kSerial:
    case Kind::kLoop:
      return Spell(directive,
                   "gang worker vector seq auto independent collapse");
    case Kind::kData:
    case Kind::kHostData:
      return directive.is_end ? "end data" : "data";
    case Kind::kAtomic:
      // It may be atomic even if its `if` is false.
      return Spell(directive, "read write update capture");
    case Kind::kRoutine: {
      // The emulated device runs the host's version, so `nohost` can't hold.
      const Clause* level = directive.Find("gang worker vector seq");
      return absl::StrCat(Spell(directive, ""), " ",
                          level != nullptr ? level->name : "seq");
    }
    default:
      // `cache` is a hint, which GCC would check and then ignore.
      return "";
  }
}

std::vector<std::string> VariablesOf(const Clause& clause, Language language) {
  std::vector<std::string> variables;
  int open_angles = 0;  // Of C++'s template arguments, which may hold commas.
  for (std::string& piece :
       Split(SplitModifier(clause).second, ',', language)) {
    const std::string outline =
        absl::StrReplaceAll(Outline(piece, language), {{"->", ""}});
    if (open_angles > 0) {
      absl::StrAppend(&variables.back(), ", ", piece);
    } else {
      variables.push_back(std::move(piece));
    }
    if (language != Language::kCxx) continue;
    for (const char c : outline) open_angles += (c == '<') - (c == '>');
  }
  return variables;
}

}  // namespace libacc::source
