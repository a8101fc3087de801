#include "tools/installed/compiler/source/c_source.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "runtime/base/status.h"
#include "tools/installed/compiler/source/c_loops.h"
#include "tools/installed/compiler/source/c_routines.h"
#include "tools/installed/compiler/source/loop_nest.h"
#include "tools/installed/compiler/source/marking.h"

namespace libacc::source {
namespace {

using Kind = Directive::Kind;

std::string Spell(const Operand& operand, Language language) {
  switch (operand.role) {
    case Operand::Role::kCondition:
      return absl::StrCat("(", operand.text, ")?1:0");
    case Operand::Role::kInteger:
      return absl::StrCat("(long)(", operand.text, ")");
    case Operand::Role::kRoot:
      if (language == Language::kC)
        return absl::StrCat("&(", operand.text, ")");
      if (operand.text == "this") return operand.text;
      return absl::StrCat("__builtin_addressof(", operand.text, ")");
  }
  return "";
}

std::string MarkerCall(const Marking& marking, Language language) {
  std::string call =
      absl::StrCat("__accx_marker(\"", marker::Encode(marking.marker), "\"");
  for (const Operand& operand : marking.operands) {
    absl::StrAppend(&call, ", ", Spell(operand, language));
  }
  return call + ")";
}

// GCC's `declare` of a global takes only whole variables, each once.
std::string GlobalDeclare(Directive directive, Language language) {
  std::set<std::string> seen;
  for (Clause& clause : directive.clauses) {
    std::vector<std::string> names;
    for (const std::string& variable : VariablesOf(clause, language)) {
      const std::string name(Trim(variable.substr(0, variable.find('['))));
      if (seen.insert(name).second) names.push_back(name);
    }
    clause.argument = absl::StrJoin(names, ",");
  }
  std::erase_if(directive.clauses,
                [](const Clause& clause) { return clause.argument.empty(); });
  return "#pragma acc " +
         Spell(directive,
               "copy copyin copyout create present deviceptr device_resident "
               "link");
}

// The index of the `for` at `loop`, and whether that declares it.
std::pair<std::string, bool> IndexOf(const CTokens& tokens, size_t loop) {
  for (size_t i = loop + 2; i < tokens.Next(loop + 1) && tokens[i] != ";";
       i = tokens.Next(i)) {
    if (tokens[i] == "=") return {std::string(tokens[i - 1]), i > loop + 3};
  }
  return {"", true};
}

void FindInnerLoops(const CTokens& tokens, size_t loop, LoopNest& nest) {
  bool is_tight = true;
  while (tokens[loop] == "for") {
    const auto [index, is_declared] = IndexOf(tokens, loop);
    nest.indices.push_back(is_declared ? "" : index);
    if (is_tight) ++nest.tight_depth;
    const size_t body = tokens.Next(loop + 1);
    if (tokens[body] != "{") {
      loop = body;
      continue;
    }
    const size_t close = tokens.Next(body) - 1;
    for (loop = body + 1; loop < close && tokens[loop] != "for";) {
      loop = tokens.Next(loop);
    }
    is_tight &= loop == body + 1 && tokens.EndOfStatement(loop) == close;
  }
}

class Rewriter {
 public:
  Rewriter(std::string_view text, Language language)
      : text_(text), source_{language, CTokens(text, language)} {}

  absl::StatusOr<Rewritten> Run() {
    RETURN_IF_ERROR(ParseDirectives());
    if (source_.directives.empty()) return Rewritten{.warnings = warnings_};
    source_.declarations = FindDeclarations(tokens());
    ASSIGN_OR_RETURN(routines_, RewriteRoutines(source_));
    DropRegisterKeywords();
    for (const auto& [token, directive] : source_.directives) {
      if (directive.kind == Kind::kRoutine) continue;
      ASSIGN_OR_RETURN(source_.replacements[token], Rewrite(token, directive));
    }
    return Rewritten{Write(), warnings_};
  }

 private:
  struct OpenLoop {
    size_t end;
    Level finest_level;
    std::string index;
  };

  const CTokens& tokens() const { return source_.tokens; }
  Language language() const { return source_.language; }

  absl::Status ParseDirectives() {
    for (size_t i = 0; i < tokens().size(); ++i) {
      const auto text = AfterPragma(tokens()[i], "acc");
      if (!text) continue;
      absl::StatusOr<Directive> directive = ParseDirective(*text, language());
      if (!directive.ok()) {
        return tokens().PositionOf(i).Error(directive.status().message());
      }
      if (directive->kind != Kind::kUnknown) {
        source_.directives[i] = *std::move(directive);
      } else {
        warnings_ += tokens().PositionOf(i).Warning(absl::StrCat(
            "'", *text, "' is no OpenACC directive, and is ignored"));
      }
    }
    return absl::OkStatus();
  }

  // A marker takes the address of each variable, which C forbids for these.
  void DropRegisterKeywords() {
    if (language() != Language::kC) return;
    for (size_t i = 0; i < tokens().size(); ++i) {
      if (tokens()[i] != "register") continue;
      size_t next = i;
      while (next < tokens().size() &&
             !IsOneOf(tokens()[next], "; ) asm __asm __asm__")) {
        next = tokens().Next(next);
      }
      if (!IsOneOf(tokens()[next], "; )")) continue;
      const bool is_the_type = tokens()[next] == ";" && StandsAlone(i);
      source_.replacements[i] = is_the_type ? "int     " : "        ";
    }
  }

  // As in C89's `register i, *p;`.
  bool StandsAlone(size_t keyword) const {
    return keyword > 0 && IsOneOf(tokens()[keyword - 1], "; { } )") &&
           (tokens()[keyword + 1] == "*" ||
            IsOneOf(tokens()[keyword + 2], "; , = ["));
  }

  void FitLoop(size_t token, Directive& directive) {
    std::erase_if(open_loops_,
                  [&](const OpenLoop& loop) { return loop.end <= token; });
    LoopNest nest;
    for (const OpenLoop& loop : open_loops_) {
      nest.finest_outer_level =
          std::max(nest.finest_outer_level, loop.finest_level);
      nest.outer_indices.push_back(loop.index);
    }
    const size_t loop = tokens().SkipDirectives(token);
    FindInnerLoops(tokens(), loop, nest);
    warnings_ +=
        FitToNest(directive, nest, tokens().PositionOf(token), language());
    for (size_t i = token + 1; i < loop; ++i) {
      if (IsLoopHint(tokens()[i])) source_.replacements[i] = "";
    }
    const Clause* const collapse = directive.Find("collapse");
    size_t depth = 1;
    if (collapse != nullptr && !absl::SimpleAtoi(collapse->argument, &depth))
      depth = nest.tight_depth;
    for (size_t each = loop; depth-- > 0 && tokens()[each] == "for";) {
      has_ranges_ |= MakeCounted(tokens(), each, source_.replacements);
      each = tokens().Next(each + 1);
      if (tokens()[each] == "{") ++each;
    }
    open_loops_.push_back({tokens().EndOfStatement(loop),
                           FinestLevel(directive),
                           IndexOf(tokens(), loop).first});
  }

  // And not the body of a statement or a construct.
  bool IsAmongStatements(size_t token) const {
    const auto before = source_.directives.find(token - 1);
    if (before == source_.directives.end()) {
      return IsOneOf(tokens()[token - 1], "; { }");
    }
    return RemainderForGcc(before->second).empty();
  }

  absl::StatusOr<std::string> Rewrite(size_t token, Directive directive) {
    const CDeclaration* function = source_.DeclarationAt(token);
    if (directive.kind == Kind::kDeclare &&
        (function == nullptr || directive.Find("link") != nullptr)) {
      return GlobalDeclare(directive, language());
    }
    // All that a routine can reach is on the device already.
    if (function != nullptr && routines_.certain.contains(function) &&
        (directive.kind == Kind::kData || directive.kind == Kind::kDeclare)) {
      return "";
    }
    if (directive.is_compute()) {
      end_of_compute_construct_ = tokens().EndOfStatement(token);
    }
    // GCC refuses a loop construct in what is at most an implicit routine.
    if (directive.kind == Kind::kLoop && token >= end_of_compute_construct_ &&
        function != nullptr &&
        !routines_.possible.contains(function->function)) {
      return "";
    }
    if (directive.has_loop()) {
      const size_t loop = tokens().SkipDirectives(token);
      const bool is_uncounted_seq =
          directive.Find("seq") != nullptr && !IsCounted(tokens(), loop);
      if (is_uncounted_seq && IsPlainSeq(directive)) return "";
      if (is_uncounted_seq) {
        directive.Remove("collapse tile");
        source_.replacements[loop] = absl::StrCat(kOnce, tokens()[loop]);
      }
      FitLoop(token, directive);
    }
    std::string remainder = RemainderForGcc(directive);
    if (!remainder.empty()) remainder.insert(0, "#pragma acc ");
    if (!NeedsMarker(directive)) return remainder;

    const Position position = tokens().PositionOf(token);
    ASSIGN_OR_RETURN(const Marking marking,
                     Mark(directive, position, language()));
    const std::string call = MarkerCall(marking, language());
    // No warning fires in a system header.
    const Position quiet = {position.file, position.line, true};
    if (!remainder.empty()) {
      return absl::StrCat("\n", quiet.LineMarker(), "#pragma acc data if(",
                          call, ")\n", position.LineMarker(), remainder);
    }
    if (function == nullptr) {
      return position.Error(
          absl::StrCat("'", directive.name(), "' must stand in a function"));
    }
    // Only a pragma may stand among C89's declarations, and only a statement
    // after `if` or a label.
    const bool is_pragma =
        language() == Language::kC && IsAmongStatements(token);
    return absl::StrCat(
        "\n", quiet.LineMarker(),
        is_pragma ? "#pragma acc wait(" + call + ")" : call + ";", "\n",
        position.LineMarker());
  }

  // GCC takes the names of the file and of its folder from the first two line
  // markers, so the marker function is declared after those.
  std::string Prelude(std::string_view& rest) const {
    const Position start = ParseLineMarker(TakeLine(rest)).value_or(Position{});
    std::string_view after_folder = rest;
    const auto folder = ParseLineMarker(TakeLine(after_folder));
    if (folder && folder->file.ends_with("//")) rest = after_folder;
    return absl::StrCat(
        text_.substr(0, text_.size() - rest.size()),
        Position{"<built-in>", 1, true}.LineMarker(),
        language() == Language::kCxx ? "extern \"C\" " : "",
        "int __accx_marker(const char*, ...) __attribute__((__nothrow__));\n",
        has_ranges_ ? kRangeHelpers : "", start.LineMarker());
  }

  std::string Write() const {
    std::string_view rest = text_;
    std::string output = Prelude(rest);
    for (const auto& [token, replacement] : source_.replacements) {
      const std::string_view old = tokens()[token];
      output.append(rest.begin(), old.begin()).append(replacement);
      rest = {old.end(), rest.end()};
    }
    return output.append(rest);
  }

  const std::string_view text_;
  CSource source_;
  CRoutines routines_;
  size_t end_of_compute_construct_ = 0;
  bool has_ranges_ = false;
  std::vector<OpenLoop> open_loops_;
  std::string warnings_;
};

bool MayHaveDirectives(std::string_view text) {
  for (size_t at = 0; (at = text.find('#', at)) != kNone; ++at) {
    std::string_view rest = text.substr(at);
    if (AfterPragma(TakeLine(rest), "acc")) return true;
  }
  return false;
}

}  // namespace

absl::StatusOr<Rewritten> RewriteC(std::string_view text, Language language) {
  if (!MayHaveDirectives(text)) return Rewritten{};
  if (std::string_view rest = text; !ParseLineMarker(TakeLine(rest))) {
    return absl::InvalidArgumentError("the source starts with no line marker");
  }
  return Rewriter(text, language).Run();
}

std::string EscapeMarkers(std::string_view text) {
  constexpr std::string_view kStart = "__accx_marker(\"";
  std::string escaped;
  for (size_t at; (at = text.find(kStart)) != kNone;) {
    escaped += text.substr(0, at + kStart.size());
    text.remove_prefix(at + kStart.size());
    for (; !text.empty() && text.front() != '"'; text.remove_prefix(1)) {
      absl::StrAppend(&escaped, "\\x",
                      absl::Hex(static_cast<unsigned char>(text.front())));
    }
  }
  return escaped.append(text);
}

}  // namespace libacc::source
