#include "tools/wrappers/fortran_update.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "include/accx.h"
#include "include/openacc.h"

namespace libacc {
namespace {

// A way to update an item.
//
// gfortran updates a whole variable or a single range exactly, unless it has
// gaps, is empty or is a `declare` global. The text can't tell, so such an item
// is offered to the runtime. That declines what is not simply present, which
// then gets gfortran's own directive after all.
enum class Form {
  kOfferedFixedSize,  // Elements whose size is a constant: not polymorphic.
  kOfferedIntrinsic,  // Characters of any length.
  kOfferedObjects,    // Polymorphic, or with bound or final procedures.
  kLeft,              // To gfortran.
  kSection,
  kSectionOfObjects,
};

bool IsOffered(Form form) { return form < Form::kLeft; }

bool IsCommonBlock(const Item& item) { return item.text.starts_with('/'); }

// Whether gfortran would reject the item or move other bytes than it names.
bool NeedsLowering(const Item& item) {
  for (const Part& part : item.parts) {
    if (std::ranges::none_of(part.subscripts, &Subscript::is_range)) continue;
    if (part.subscripts.size() > 1 || part.subscripts[0].has_step() ||
        &part != &item.parts.back()) {
      return true;
    }
  }
  return false;
}

// 0 if it can't be passed as class(*): its rank is unknown, or it is a
// component or substring of every element, which would be a copy.
size_t RankAsObjects(const Item& item) {
  const Part& last = item.parts.back();
  if (last.name.empty()) return 0;
  return std::ranges::count_if(last.subscripts, &Subscript::is_range);
}

// In the order in which to try them. If gfortran refuses all, its complaint is
// about the item as the program has it.
std::vector<Form> FormsOf(const Item& item, Ambition ambition) {
  if (IsCommonBlock(item)) return {Form::kLeft};
  const bool may_be_objects = RankAsObjects(item) > 0;
  std::vector<Form> forms;
  if (!NeedsLowering(item)) {
    if (ambition == Ambition::kAll) {
      forms = {Form::kOfferedFixedSize, Form::kOfferedIntrinsic};
      if (may_be_objects) forms.push_back(Form::kOfferedObjects);
    }
    forms.push_back(Form::kLeft);
    // gfortran refuses `grid%x` and substrings.
    if (item.text.find_first_of("%:") == std::string::npos) return forms;
  }
  forms.push_back(Form::kSection);
  if (may_be_objects) forms.push_back(Form::kSectionOfObjects);
  forms.push_back(Form::kLeft);
  return forms;
}

// The variable that the item is, or is a part of.
std::string BaseName(const Item& item) {
  const std::string& name = item.parts.front().name;
  return absl::AsciiStrToLower(name.substr(0, name.find_first_of("% \t")));
}

// A C string. -fbackslash would change the meaning of a backslash.
std::string Quoted(const std::string& text) {
  std::string literal = "'";
  for (const char c : text) {
    if (c == '\\' || absl::ascii_iscntrl(c)) {
      absl::StrAppend(&literal, "'//achar(", static_cast<int>(c), ")//'");
    } else {
      literal.append(c == '\'' ? 2 : 1, c);
    }
  }
  return literal + "'//accx_lowered_nul";
}

std::string Integer(int value) { return absl::StrCat(value, "_4"); }

// A vector subscript would make the section a temporary copy. Only the compiler
// can tell one, so give it an assignment that needs a scalar.
Statements RequireScalarSubscripts(const Item& item) {
  Statements statements;
  for (const Part& part : item.parts) {
    for (const Subscript& subscript : part.subscripts) {
      if (subscript.is_range()) continue;
      statements.push_back("if (.false.) accx_lowered_scalar_subscript = " +
                           subscript.fields[0]);
    }
  }
  return statements;
}

// type(*) takes neither polymorphic arrays nor types with bindings. class(*)
// does, but gfortran 12 fills in its strides only if the rank is declared.
Statements DeclareAddObjects(size_t rank) {
  return {"interface",
          "subroutine accx_f_lowered_add_objects(u, action, flags, s, name)",
          "use accx_lowered",
          "type(accx_lowered_handle), value :: u",
          "integer(4), value :: action, flags",
          absl::StrCat("class(*), target, intent(in) :: s(",
                       absl::StrJoin(Statements(rank, ":"), ","), ")"),
          "character, intent(in) :: name(*)",
          "end subroutine",
          "end interface"};
}

// Writes one directive under one set of guesses. Item i has two: 2i is its
// form, and 2i + 1 whether it is an optional argument.
class Writer {
 public:
  struct Plan {
    Form form;
    bool is_optional;
  };

  Writer(const UpdateDirective& directive, const Position& position,
         std::vector<Plan> plans, Audience audience)
      : directive_(directive),
        position_(position),
        plans_(std::move(plans)),
        audience_(audience) {}

  Translation Write() && {
    const bool calls_runtime = std::ranges::any_of(
        plans_, [](const Plan& plan) { return plan.form != Form::kLeft; });
    if (!calls_runtime &&
        std::ranges::none_of(directive_.items, NeedsLowering)) {
      if (audience_ == Audience::kProbe) UpdateLeftItems("");
      return std::move(result_);
    }
    Open();
    if (calls_runtime) {
      result_.Add({absl::Substitute(
          "call accx_lowered_begin(accx_lowered_update, $0, $1)",
          Quoted(position_.file), Integer(position_.line))});
    }
    for (size_t i = 0; i < plans_.size(); ++i) AddItem(i);
    const std::string async =
        directive_.async ? " async(accx_lowered_queue)" : "";
    for (const std::string& wait : directive_.waits) {
      result_.Add({absl::StrCat("!$acc wait",
                                wait.empty() ? "" : "(" + wait + ")", async)});
    }
    if (calls_runtime) {
      result_.Add(
          {"call accx_lowered_run(accx_lowered_update, accx_lowered_queue)"});
    }
    UpdateDeclinedItems(async + IfPresent());
    UpdateLeftItems(async + IfPresent());
    result_.Add({"end block"});
    UpdateCommonBlocks();
    result_.Add({"end if"});
    return std::move(result_);
  }

 private:
  static size_t FormGuess(size_t i) { return 2 * i; }
  static size_t OptionalGuess(size_t i) { return 2 * i + 1; }
  static std::string Declined(size_t i) {
    return absl::StrCat("accx_lowered_declined(", i + 1, ")");
  }

  std::string Clause(size_t i) const {
    const Item& item = directive_.items[i];
    return absl::StrCat(
        item.direction == Item::Direction::kSelf ? " self(" : " device(",
        item.text, ")");
  }

  const char* IfPresent() const {
    return directive_.if_present ? " if_present" : "";
  }

  void Open() {
    const std::optional<std::string>& async = directive_.async;
    result_.Add(
        {// Comes first also because an OpenMP construct that starts with a
         // block would end with it.
         absl::StrCat("if (", directive_.condition.value_or(".true."),
                      ") then"),
         "block", "use accx_lowered",
         "type(accx_lowered_handle) :: accx_lowered_update",
         "integer(4) :: accx_lowered_queue",
         "integer(8) :: accx_lowered_scalar_subscript",
         "logical(1) :: " + Declined(plans_.size() - 1),
         // Or they might draw a warning for being unused.
         "accx_lowered_scalar_subscript = 0",
         "accx_lowered_declined = .false._1",
         "accx_lowered_queue = " + (!async           ? Integer(acc_async_sync)
                                    : async->empty() ? Integer(acc_async_noval)
                                                     : *async)});
  }

  void AddItem(size_t i) {
    const Item& item = directive_.items[i];
    const auto [form, is_optional] = plans_[i];
    if (form != Form::kLeft || NeedsLowering(item)) {
      result_.Add(RequireScalarSubscripts(item), FormGuess(i));
    }
    if (form == Form::kLeft) return;
    if (is_optional) {
      result_.Add({"if (present(" + BaseName(item) + ")) then"},
                  OptionalGuess(i));
    }
    result_.Add(form == Form::kOfferedObjects || form == Form::kSectionOfObjects
                    ? PassObjects(item)
                : IsOffered(form) ? Statements{Pass(item, item.text)}
                                  : PassSection(item),
                FormGuess(i));
    if (IsOffered(form)) result_.Add(Offer(i), FormGuess(i));
    if (is_optional) result_.Add({"end if"}, OptionalGuess(i));
  }

  std::string Pass(const Item& item, const std::string& section,
                   const char* procedure = "accx_lowered_add") const {
    return absl::Substitute(
        "call $0(accx_lowered_update, $1, $2, $3, $4)", procedure,
        Integer(item.direction == Item::Direction::kSelf ? accx_self
                                                         : accx_device),
        Integer(directive_.if_present ? accx_if_present : 0), section,
        Quoted(item.text));
  }

  Statements PassSection(const Item& item) const {
    Statements statements = {Pass(item, item.text)};
    if (NeedsAssociate(item)) {
      statements = {Associate(item.text), Pass(item, kAssociateName),
                    "end associate"};
    }
    // From release 13, type(*) does take a polymorphic array, but not its size.
    if (RankAsObjects(item) > 0) {
      statements.push_back(absl::StrCat(
          "if (accx_lowered_lacks_size(accx_lowered_update)) call "
          "accx_lowered_set_size(accx_lowered_update, storage_size(",
          item.text, ", accx_lowered_size))"));
    }
    return statements;
  }

  Statements PassObjects(const Item& item) const {
    Statements statements = {"block",
                             "use, intrinsic :: iso_fortran_env, only: "
                             "accx_lowered_version => compiler_version"};
    std::ranges::move(DeclareAddObjects(RankAsObjects(item)),
                      std::back_inserter(statements));
    statements.insert(
        statements.end(),
        {"call accx_lowered_compiler(accx_lowered_update, "
         "accx_lowered_version()//accx_lowered_nul)",
         Pass(item, item.text, "accx_f_lowered_add_objects"), "end block"});
    return statements;
  }

  // A polymorphic item must be refused with an ordinary error, before gfortran
  // crashes on it or passes it wrongly. A kind has to be a constant.
  Statements Offer(size_t i) const {
    Statements statements = {Declined(i) +
                             " = accx_lowered_declines(accx_lowered_update)"};
    if (const Form form = plans_[i].form; form != Form::kOfferedObjects) {
      statements.push_back(absl::Substitute(
          "if (.false.) $0 = logical(.true., 1 + 0 * $1($2))", Declined(i),
          form == Form::kOfferedFixedSize ? "storage_size" : "kind",
          directive_.items[i].text));
    }
    return statements;
  }

  void UpdateDeclinedItems(const std::string& options) {
    for (size_t i = 0; i < plans_.size(); ++i) {
      if (!IsOffered(plans_[i].form)) continue;
      result_.Add({"if (" + Declined(i) + ") then",
                   "!$acc update" + Clause(i) + options, "end if"},
                  FormGuess(i));
    }
  }

  void UpdateLeftItems(const std::string& options) {
    std::string clauses;
    for (size_t i = 0; i < plans_.size(); ++i) {
      if (plans_[i].form != Form::kLeft || IsCommonBlock(directive_.items[i])) {
        continue;
      }
      if (NeedsLowering(directive_.items[i])) {
        result_.warnings.push_back(absl::StrCat(
            "the update of ", directive_.items[i].text,
            " can't be lowered here. GCC takes it for contiguous"));
      }
      if (audience_ == Audience::kProbe) {
        result_.Add({"!$acc update" + Clause(i)}, FormGuess(i));
      } else {
        clauses += Clause(i);
      }
    }
    if (!clauses.empty()) result_.Add({"!$acc update" + clauses + options});
  }

  // gfortran doesn't find them from inside a BLOCK.
  void UpdateCommonBlocks() {
    std::string clauses;
    for (size_t i = 0; i < plans_.size(); ++i) {
      if (IsCommonBlock(directive_.items[i])) clauses += Clause(i);
    }
    if (clauses.empty()) return;
    if (const std::optional<std::string>& async = directive_.async) {
      clauses += async->empty() ? " async" : " async(" + *async + ")";
    }
    result_.Add({"!$acc update" + clauses + IfPresent()});
  }

  const UpdateDirective& directive_;
  const Position& position_;
  const std::vector<Plan> plans_;
  const Audience audience_;
  Translation result_;
};

}  // namespace

bool NeedsAssociate(const Item& item) {
  if (item.text.find('%') == std::string::npos) return false;
  for (const Part& part : item.parts) {
    if (std::ranges::none_of(part.subscripts, &Subscript::is_range)) continue;
    // A single range at the end may be a substring's.
    return &part == &item.parts.back() && part.subscripts.size() == 1;
  }
  return true;
}

std::string Associate(const std::string& variable) {
  return absl::StrCat("associate (", kAssociateName, " => ", variable, ")");
}

absl::StatusOr<Translator> LowerFortranUpdate(
    const UpdateDirective& directive, const Position& position,
    const std::set<std::string>& optional_names, Ambition ambition) {
  if (!directive.obstacle.ok()) {
    if (std::ranges::none_of(directive.items, NeedsLowering)) {
      return Translator{};
    }
    return directive.obstacle;
  }
  std::vector<std::vector<Form>> forms;
  std::vector<size_t> counts;
  for (const Item& item : directive.items) {
    counts.push_back(forms.emplace_back(FormsOf(item, ambition)).size());
    counts.push_back(optional_names.contains(BaseName(item)) ? 2 : 1);
  }
  return Translator{
      counts, [=](std::span<const size_t> answers, Audience audience) {
        std::vector<Writer::Plan> plans;
        for (size_t i = 0; i < forms.size(); ++i) {
          // The last answer is that it is not optional.
          plans.push_back({forms[i][answers[2 * i]],
                           answers[2 * i + 1] + 1 < counts[2 * i + 1]});
        }
        return Writer(directive, position, std::move(plans), audience).Write();
      }};
}

}  // namespace libacc
