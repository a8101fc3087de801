#include "tools/installed/compiler/source/fortran_calls.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "tools/installed/compiler/source/designator.h"

namespace libacc::source {
namespace {

constexpr Language kFortran = Language::kFortran;
using Item = marker::Clause;
using Arguments = std::vector<std::string>;

struct DataRoutine {
  std::string_view names;  // Without `acc_`, `_finalize` and `_async`.
  marker::Directive directive;
  Item item;
};

constexpr DataRoutine kDataRoutines[] = {
    {"copyin pcopyin present_or_copyin", marker::Directive::kEnterData,
     Item::kCopyIn},
    {"create pcreate present_or_create", marker::Directive::kEnterData,
     Item::kCreate},
    {"attach", marker::Directive::kEnterData, Item::kAttach},
    {"copyout", marker::Directive::kExitData, Item::kCopyOut},
    {"delete", marker::Directive::kExitData, Item::kDelete},
    {"detach", marker::Directive::kExitData, Item::kDetach},
    {"update_device", marker::Directive::kUpdate, Item::kDevice},
    {"update_self", marker::Directive::kUpdate, Item::kSelf},
};

// GCC's keywords for the other routines, and the specification's.
struct Keyword {
  std::string_view routines;
  std::string_view of_gcc;
  std::string_view of_specification;
};

constexpr Keyword kKeywords[] = {
    {"", "devicetype", "dev_type"},
    {"", "devicenum", "dev_num"},
    {"acc_async_test acc_wait acc_async_wait acc_wait_async", "arg",
     "wait_arg"},
    {"acc_wait_async acc_wait_all_async", "async", "async_arg"},
};

// libacc's module has these and GCC's lacks them, so programs declare their
// own.
constexpr std::string_view kOftenDeclared =
    "acc_malloc acc_free acc_map_data acc_unmap_data acc_deviceptr acc_hostptr "
    "acc_memcpy_to_device acc_memcpy_from_device acc_memcpy_device "
    "acc_memcpy_to_device_async acc_memcpy_from_device_async "
    "acc_memcpy_device_async acc_attach acc_attach_async acc_detach "
    "acc_detach_async acc_detach_finalize acc_detach_finalize_async "
    "acc_get_cuda_stream acc_set_cuda_stream acc_get_current_cuda_device "
    "acc_get_current_cuda_context acc_get_default_async acc_set_default_async "
    "c_devloc";

constexpr std::string_view kIntrinsics =
    "c_loc loc c_devloc transfer reshape transpose pack spread real int trim";

// What accx_f_marked_present takes after its number.
constexpr size_t kFewestOperands = 2;
constexpr size_t kMostOperands = 15;

// Removes `keyword =` from an argument, and returns the keyword.
std::string TakeKeyword(std::string& argument) {
  const std::string_view name = LeadingName(argument);
  const std::string_view rest =
      Trim(std::string_view{argument}.substr(name.size()));
  if (!rest.starts_with('=') || rest.starts_with("==")) return "";
  std::string keyword = absl::AsciiStrToLower(name);
  argument = std::string(Trim(rest.substr(1)));
  return keyword;
}

struct DataArguments {
  std::string data;
  std::string bytes;
  std::string async;
};

std::optional<DataArguments> MatchArguments(Arguments arguments,
                                            bool is_async) {
  DataArguments matched;
  for (size_t i = 0; i < arguments.size(); ++i) {
    std::string keyword = TakeKeyword(arguments[i]);
    if (keyword.empty()) {
      const bool is_queue = is_async && i + 1 == arguments.size();
      keyword = i == 0 ? "a" : is_queue ? "async" : "len";
    }
    std::string* slot = IsOneOf(keyword, "a data_arg ptr_addr") ? &matched.data
                        : IsOneOf(keyword, "len bytes")         ? &matched.bytes
                        : IsOneOf(keyword, "async async_arg")   ? &matched.async
                                                                : nullptr;
    if (slot == nullptr || !slot->empty() || arguments[i].empty()) {
      return std::nullopt;
    }
    *slot = arguments[i];
  }
  if (matched.async.empty() == is_async) return std::nullopt;
  return matched;
}

class CallRewriter {
 public:
  explicit CallRewriter(FortranContext& context) : context_(context) {
    for (const Scope& scope : context.structure.scopes) {
      if (scope.kind >= Scope::Kind::kProcedure) procedures_.insert(scope.name);
      externals_.insert(scope.externals.begin(), scope.externals.end());
    }
    for (const Statement& statement : context.statements) {
      const std::string& code = statement.code;
      defines_device_pointer_ |=
          code.starts_with("type") && code.ends_with("c_devptr");
      names_openacc_ |=
          (code.starts_with("use") || code.starts_with("include")) &&
          absl::StrContains(code, "openacc");
    }
    for (const auto& [first, loop] : context.structure.loops) {
      loop_ends_.insert(loop.last);
    }
  }

  void Rewrite(size_t index) {
    Statement& statement = context_.statements[index];
    if (statement.directive) {
      for (Clause& clause : statement.directive->clauses) {
        RewriteReferences(clause.argument, statement);
      }
    } else if (statement.code.find("acc") != kNone) {
      const bool is_changed = RewriteReferences(statement.text, statement) ||
                              HideOwnDeclarations(statement);
      // A block can't end a DO loop, as a labelled call can.
      if (!loop_ends_.contains(index) && RewriteDataCall(statement)) return;
      if (is_changed) {
        statement.replacement = {
            {statement.LabelPrefix() + statement.text, statement.position}};
      }
    }
  }

 private:
  size_t IndexOf(const Statement& statement) const {
    return &statement - context_.statements.data();
  }

  // Adds the data, and its length if there is one. Returns false if the data
  // is no variable, as far as syntax can tell.
  bool AddData(Item item, const DataArguments& arguments,
               Marking& marking) const {
    // The routine may be C's, which takes an address, by way of another module.
    if (!names_openacc_ && !arguments.bytes.empty()) return false;
    const std::string root(LeadingName(Squeeze(arguments.data)));
    const bool has_parentheses = arguments.data.find('(') != kNone;
    if (has_parentheses &&
        (procedures_.contains(root) || externals_.contains(root) ||
         IsOneOf(root, kIntrinsics))) {
      return false;
    }
    if (!marking.AddVariable(item, arguments.data, kFortran).ok()) return false;
    if (!arguments.bytes.empty()) {
      marking.AddInteger(Item::kBytes, arguments.bytes);
    }
    return true;
  }

  std::optional<Marking> MarkDataCall(const std::string& name,
                                      const Arguments& arguments,
                                      const Position& position) const {
    std::string_view stem = name;
    const bool is_async = absl::ConsumeSuffix(&stem, "_async");
    const bool finalizes = absl::ConsumeSuffix(&stem, "_finalize");
    if (!absl::ConsumePrefix(&stem, "acc_")) return std::nullopt;
    const DataRoutine* routine = std::ranges::find_if(
        kDataRoutines, [&](auto& each) { return IsOneOf(stem, each.names); });
    const auto matched = MatchArguments(arguments, is_async);
    if (routine == std::end(kDataRoutines) || !matched ||
        procedures_.contains(name) ||
        (finalizes && routine->directive != marker::Directive::kExitData) ||
        (IsOneOf(stem, "attach detach") && !matched->bytes.empty())) {
      return std::nullopt;
    }
    Marking marking = StartMarking(routine->directive, position);
    marking.marker.routine = name;
    if (is_async) marking.AddInteger(Item::kAsync, matched->async);
    if (finalizes) marking.marker.items.push_back({Item::kFinalize});
    if (!AddData(routine->item, *matched, marking)) return std::nullopt;
    return marking;
  }

  // [if (condition)] call name(arguments)
  bool RewriteDataCall(Statement& statement) {
    std::string_view rest = statement.text;
    std::optional<std::string_view> condition;
    if (statement.code.starts_with("if(")) {
      rest = rest.substr(rest.find('('));
      condition = TakeParentheses(rest, kFortran);
    }
    const size_t open = std::min(rest.find('('), rest.size());
    const std::string start = Squeeze(rest.substr(0, open));
    rest.remove_prefix(open);
    const auto arguments = TakeParentheses(rest, kFortran);
    if (!start.starts_with("call") || !arguments || !rest.empty()) return false;
    const Position& position = statement.position;
    const std::optional<Marking> marking = MarkDataCall(
        start.substr(4), Split(*arguments, ',', kFortran), position);
    if (!marking) return false;

    NewStatements& output = statement.replacement.emplace();
    if (statement.label != 0) {
      output.push_back({statement.LabelPrefix() + "continue", position});
    }
    if (condition) {
      output.push_back({absl::StrCat("if (", *condition, ") then"), position});
    }
    Append(output, context_.Write(*marking, IndexOf(statement)));
    if (condition) output.push_back({"end if", position});
    return true;
  }

  // The marker goes ahead of the statement, and the call keeps the operands.
  Arguments RewriteIsPresent(const Arguments& arguments, Statement& statement) {
    const auto matched = MatchArguments(arguments, /*is_async=*/false);
    Marking marking =
        StartMarking(marker::Directive::kIsPresent, statement.position);
    if (!matched || !AddData(Item::kPresent, *matched, marking) ||
        marking.operands.size() - 1 > kMostOperands) {
      return arguments;
    }
    marking.marker.routine = "acc_is_present";
    marking.marker.number = context_.NextNumber();
    Arguments operands = {absl::StrCat(marking.marker.number, "_8")};
    for (const Operand& operand : std::span(marking.operands).subspan(1)) {
      operands.push_back(absl::StrCat("(", operand.text, ")+0_8"));
    }
    operands.resize(std::max(operands.size(), kFewestOperands + 1), "0_8");
    marking.operands.resize(1);
    Append(statement.before, context_.Write(marking, IndexOf(statement)));
    return operands;
  }

  static Arguments RenameKeywords(std::string_view routine,
                                  Arguments arguments) {
    for (std::string& argument : arguments) {
      std::string value = argument;
      const std::string keyword = TakeKeyword(value);
      for (const auto& [routines, of_gcc, of_specification] : kKeywords) {
        if (keyword == of_gcc &&
            (routines.empty() || IsOneOf(routine, routines))) {
          argument = absl::StrCat(of_specification, "=", value);
        }
      }
    }
    return arguments;
  }

  // Rewrites the arguments of each `acc_name(...)` in `text`, from the last to
  // the first. Returns whether any changed.
  bool RewriteReferences(std::string& text, Statement& statement) {
    const std::string lower = absl::AsciiStrToLower(text);
    bool is_changed = false;
    for (const size_t at : FindReferences(lower)) {
      const std::string name(LeadingName(std::string_view{lower}.substr(at)));
      std::string_view rest = std::string_view{text}.substr(at + name.size());
      rest = absl::StripLeadingAsciiWhitespace(rest);
      const size_t open = text.size() - rest.size();
      const auto list = TakeParentheses(rest, kFortran);
      if (!list || procedures_.contains(name) || externals_.contains(name)) {
        continue;
      }
      const Arguments old = Split(*list, ',', kFortran);
      const Arguments arguments = name == "acc_is_present"
                                      ? RewriteIsPresent(old, statement)
                                      : RenameKeywords(name, old);
      if (arguments == old) continue;
      text.replace(open + 1, text.size() - rest.size() - open - 2,
                   absl::StrJoin(arguments, ","));
      is_changed = true;
    }
    return is_changed;
  }

  static std::vector<size_t> FindReferences(std::string_view text) {
    std::vector<size_t> places;
    for (size_t i = 0; i < text.size(); ++i) {
      if (const size_t end = EndOfLiteral(text, i, kFortran); end != kNone) {
        i = end - 1;
      } else if (const auto word = LeadingName(text.substr(i)); !word.empty()) {
        const bool is_component = Trim(text.substr(0, i)).ends_with('%');
        // In fixed form, no blank follows CALL.
        const size_t skip = word.starts_with("callacc_") ? 4 : 0;
        if (!is_component && word.substr(skip).starts_with("acc_")) {
          places.insert(places.begin(), i + skip);
        }
        i += word.size() - 1;
      }
    }
    return places;
  }

  // Renames away what `use openacc` would bring in beside the program's own.
  bool HideOwnDeclarations(Statement& statement) const {
    if (!IsOneOf(statement.code,
                 "useopenacc use::openacc use,intrinsic::openacc")) {
      return false;
    }
    const size_t old_size = statement.text.size();
    for (const std::string& name : procedures_) {
      if (IsOneOf(name, kOftenDeclared)) {
        absl::StrAppend(&statement.text, ", x_", name, " => ", name);
      }
    }
    if (defines_device_pointer_) statement.text += ", x_c_devptr => c_devptr";
    return statement.text.size() > old_size;
  }

  FortranContext& context_;
  std::set<std::string> procedures_;  // That the source defines or describes.
  std::set<std::string> externals_;
  std::set<size_t> loop_ends_;
  bool defines_device_pointer_ = false;
  bool names_openacc_ = false;  // In a USE or an INCLUDE.
};

}  // namespace

void RewriteCalls(FortranContext& context) {
  CallRewriter rewriter(context);
  for (size_t i = 0; i < context.statements.size(); ++i) rewriter.Rewrite(i);
}

}  // namespace libacc::source
