#include "tools/wrappers/c_update.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "include/accx.h"
#include "include/openacc.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

// Only the compiler knows the types, so it does the refusing: a call of one of
// the `error` functions stops it unless a constant condition removes the call.
// Unlike a static assertion, that works in every dialect.
constexpr char kCommonPrelude[] = R"(
struct __accx_dimension { unsigned long __count; long __stride; };
struct __accx_clause {
  int __action; unsigned __flags; const volatile void* __data;
  unsigned long __element_size; int __rank;
  const struct __accx_dimension* __dimensions; void** __pointer;
  const char* __name;
};
struct __accx_directive {
  const struct __accx_clause* __clauses; unsigned long __clause_count;
  int __async; const char* __file; int __line;
};
void __accx_update(const struct __accx_directive*) __asm__("accx_update");
void __accx_refuse_pointers(void) __attribute__((__error__(
  "cannot lower this update: after the first range it goes through a pointer, "
  "reference or class, so its elements are not evenly spaced; update one row "
  "at a time")));
void __accx_refuse_class(void) __attribute__((__error__(
  "cannot lower this update: a range needs an array or a pointer")));
void __accx_refuse_open_range(void) __attribute__((__error__(
  "cannot lower this update: a range of a pointer needs a length")));
)";

constexpr char kCxxPrelude[] = R"(
template <class __T> char __accx_pointer_test(__T* const volatile*);
long __accx_pointer_test(...);
template <class __T> struct __accx_is_reference { enum { __value = 0 }; };
template <class __T> struct __accx_is_reference<__T&> { enum { __value = 1 }; };
)";

bool NeedsLowering(const Item& item) {
  if (item.is_declared) return true;
  size_t subscripts = 0;
  for (const Part& part : item.parts) {
    subscripts += part.subscripts.size();
    if (std::ranges::any_of(part.subscripts, &Subscript::has_step)) return true;
  }
  return item.parts.size() > 1 || (subscripts > 1 && item.HasRange());
}

std::string Quoted(const std::string& text) {
  return absl::StrCat("\"", absl::CEscape(text), "\"");
}

// Builds the statements for one directive. Each expression of the program goes
// into a variable first, since sizeof evaluates a variable-length array.
class Translator {
 public:
  explicit Translator(Language language) : language_(language) {}

  absl::Status AddItem(const Item& item, unsigned flags) {
    Section section;
    for (const Part& part : item.parts) {
      RETURN_IF_ERROR(AddName(part.name, section));
      for (const Subscript& subscript : part.subscripts) {
        AddSubscript(subscript, section);
      }
    }
    if (section.dimensions.size() > ACCX_MAX_RANK) {
      return absl::InvalidArgumentError(absl::StrCat(
          "'", item.text, "' has more than ", ACCX_MAX_RANK, " subscripts"));
    }
    std::string dimensions = "0";
    if (!section.dimensions.empty()) {
      dimensions = NewName();
      absl::SubstituteAndAppend(
          &code_, "const struct __accx_dimension $0[] = {$1}; ", dimensions,
          absl::StrJoin(section.dimensions, ", "));
    }
    clauses_.push_back(absl::Substitute(
        "{$0, $1, $2, sizeof($3), $4, $5, 0, $6}",
        item.direction == Item::Direction::kSelf ? accx_self : accx_device,
        flags, AddressOf(section.first), section.first,
        section.dimensions.size(), dimensions, Quoted(item.text)));
    return absl::OkStatus();
  }

  // Returns the name of a variable that holds the integer `expression`.
  std::string Evaluate(const std::string& expression) {
    std::string name = NewName();
    // The `|` admits integers alone.
    absl::SubstituteAndAppend(&code_, "const long $0 = ($1) | 0L; ", name,
                              expression);
    return name;
  }

  const std::string& declarations() const { return code_; }

  std::string Call(const std::string& queue, const Position& position) const {
    return absl::Substitute(
        "const struct __accx_clause __accx_clauses[] = {$0}; "
        "const struct __accx_directive __accx_whole = "
        "{__accx_clauses, $1, (int)$2, $3, $4}; __accx_update(&__accx_whole);",
        absl::StrJoin(clauses_, ", "), clauses_.size(), queue,
        Quoted(position.file), position.line);
  }

 private:
  // An item, as far as it has been read.
  struct Section {
    std::string first;  // An expression for its first element.
    std::vector<std::string> dimensions;
    bool has_range = false;
  };

  absl::Status AddName(const std::string& name, Section& section) {
    section.first += name;
    if (!section.has_range) return absl::OkStatus();
    if (name.find("->") != std::string::npos) {
      return absl::InvalidArgumentError(
          "'->' follows a range, so the elements are not evenly spaced; "
          "update one at a time");
    }
    if (language_ != Language::kCxx) return absl::OkStatus();
    // Any member on the way may be a reference.
    const std::string& path = section.first;
    for (size_t end = path.size() - name.size(); end < path.size();) {
      end = path.find('.', end + 1);
      RefuseIf(absl::Substitute("__accx_is_reference<__decltype($0)>::__value",
                                path.substr(0, end)),
               "pointers");
    }
    return absl::OkStatus();
  }

  void AddSubscript(const Subscript& subscript, Section& section) {
    const std::vector<std::string>& fields = subscript.fields;
    const std::string& array = section.first;
    if (section.has_range) {
      RefuseIf("!" + IsArray(array), "pointers");
    } else if (subscript.is_range()) {
      RefuseIf("!" + IsArrayOrPointer(array), "class");
    }
    const std::string start = Evaluate(fields[0].empty() ? "0" : fields[0]);
    std::string count = "1";
    std::string step = "0";
    if (subscript.is_range()) {
      if (!fields[1].empty()) count = Evaluate(fields[1]);
      step = subscript.has_step() ? Evaluate(fields[2]) : "1";
      if (fields[1].empty()) count = CountToTheEnd(array, start, step);
      section.has_range = true;
    }
    section.dimensions.push_back(absl::Substitute(
        "{(unsigned long)$0, $1 * (long)sizeof($2[0])}", count, step, array));
    absl::StrAppend(&section.first, "[", start, "]");
  }

  std::string CountToTheEnd(const std::string& array, const std::string& start,
                            const std::string& step) {
    RefuseIf("!" + IsArray(array), "open_range");
    return Evaluate(absl::Substitute(
        "$2 > 0 ? ((long)(sizeof($0) / sizeof($0[0])) - $1 + $2 - 1) / $2 "
        ": $2 < 0 ? $1 / -$2 + 1 : -1",
        array, start, step));
  }

  void RefuseIf(const std::string& condition, const char* reason) {
    absl::SubstituteAndAppend(&code_, "if ($0) __accx_refuse_$1(); ", condition,
                              reason);
  }

  static std::string IsArrayOrPointer(const std::string& expression) {
    return absl::Substitute("(__builtin_classify_type($0) == 5)", expression);
  }

  std::string IsArray(const std::string& expression) const {
    if (language_ == Language::kC) {
      return absl::Substitute(
          "!__builtin_types_compatible_p(__typeof__($0), __typeof__(&$0[0]))",
          expression);
    }
    return absl::Substitute("($0 && sizeof(__accx_pointer_test($1)) != 1)",
                            IsArrayOrPointer(expression),
                            AddressOf(expression));
  }

  std::string AddressOf(const std::string& expression) const {
    return absl::StrCat(language_ == Language::kC ? "&" : "__builtin_addressof",
                        "(", expression, ")");
  }

  std::string NewName() { return absl::StrCat("__accx_", names_++); }

  const Language language_;
  std::string code_;
  std::vector<std::string> clauses_;
  int names_ = 0;
};

}  // namespace

bool NeedsLoweringInC(const UpdateDirective& directive) {
  return std::ranges::any_of(directive.items, NeedsLowering);
}

std::string CPrelude(Language language) {
  return absl::StrCat(Position{"<libacc>", 1, true}.Marker(), kCommonPrelude,
                      language == Language::kCxx ? kCxxPrelude : "");
}

absl::StatusOr<std::string> LowerCUpdate(const UpdateDirective& directive,
                                         Position position, Language language) {
  RETURN_IF_ERROR(directive.obstacle);
  Translator translator(language);
  for (const Item& item : directive.items) {
    // Built without offloading, a program registers no declared global.
    const bool may_be_absent = directive.if_present || item.is_declared;
    RETURN_IF_ERROR(
        translator.AddItem(item, may_be_absent ? accx_if_present : 0));
  }
  const std::string queue = translator.Evaluate(
      !directive.async           ? absl::StrCat(acc_async_sync)
      : directive.async->empty() ? absl::StrCat(acc_async_noval)
                                 : *directive.async);

  // The program's warning options are not about this code.
  position.in_system_header = true;
  const std::string marker = position.Marker();
  std::string code =
      absl::StrCat(marker, "{ if (", directive.condition.value_or("1"), ") { ",
                   translator.declarations(), "\n");
  for (const std::string& wait : directive.waits) {
    absl::StrAppend(&code, marker, "#pragma acc wait",
                    wait.empty() ? "" : "(" + wait + ")",
                    directive.async ? " async(" + queue + ")" : "", "\n");
  }
  return absl::StrCat(code, marker, translator.Call(queue, position), " } }\n");
}

}  // namespace libacc
