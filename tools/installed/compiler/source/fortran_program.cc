#include "tools/installed/compiler/source/fortran_program.h"

#include <algorithm>
#include <charconv>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "runtime/base/status.h"
#include "tools/installed/compiler/marker/marker.h"

namespace libacc::source {
namespace {

using Lines = std::span<const std::string>;

// As gfortran reads them: with no carriage return or null anywhere, and no byte
// order mark, which the preprocessor may have moved down.
std::vector<std::string> SplitLines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::string_view line = TakeLine(text);
    for (const char* mark : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}) {
      absl::ConsumePrefix(&line, mark);
    }
    std::erase_if(lines.emplace_back(line),
                  [](char c) { return c == '\r' || c == '\0'; });
  }
  return lines;
}

bool IsChanged(const Statement& statement) {
  return statement.replacement || !statement.before.empty() ||
         !statement.after.empty();
}

// Writes lines, with a line marker wherever the position jumps.
class Writer {
 public:
  explicit Writer(const SourceForm& form) : form_(form) {}

  void AddLine(std::string_view line, const Position& position) {
    if (next_ != position) text_ += position.LineMarker();
    absl::StrAppend(&text_, line, "\n");
    next_.emplace(position).Advance("");
  }

  void Add(const NewStatements& statements) {
    for (const auto& [text, position] : statements) {
      // An OpenMP construct that starts with a BLOCK would end with it.
      if (form_.openmp && text == "block") {
        text_ += WriteStatement("continue", position, form_);
      }
      text_ += WriteStatement(text, position, form_);
      next_.reset();
    }
  }

  std::string Finish() { return std::move(text_); }

 private:
  const SourceForm& form_;
  std::optional<Position> next_;
  std::string text_;
};

}  // namespace

void Append(NewStatements& statements, const NewStatements& more) {
  statements.insert(statements.end(), more.begin(), more.end());
}

Position Generated(const Position& position) {
  return {absl::StrCat(position.file, marker::kGeneratedSuffix), position.line};
}

std::string Squeeze(std::string_view text) {
  std::string code;
  for (size_t i = 0; i < text.size(); ++i) {
    if (const size_t end = EndOfLiteral(text, i, Language::kFortran);
        end != kNone) {
      code += text.substr(i, end - i);
      i = end - 1;
    } else if (!absl::ascii_isspace(text[i])) {
      code += absl::ascii_tolower(text[i]);
    }
  }
  return code;
}

std::string Statement::LabelPrefix() const {
  return label == 0 ? "" : absl::StrCat(label, " ");
}

class FortranProgram::Reader {
 public:
  Reader(FortranProgram& program, const IncludeFinder& find_include)
      : program_(program), find_include_(find_include) {}

  absl::Status AddFile(const SourceFile& file) {
    open_files_.push_back(file.path);
    NoteFile(file.path);
    Position position{file.path};
    const std::vector<std::string> lines = SplitLines(file.text);
    for (size_t at = 0; at < lines.size();) {
      ASSIGN_OR_RETURN(const size_t count,
                       AddNext(Lines(lines).subspan(at), position));
      at += count;
    }
    open_files_.pop_back();
    return absl::OkStatus();
  }

 private:
  void NoteFile(const std::string& name) {
    // The preprocessor also writes markers for <built-in> and for its folder.
    if (name.starts_with('<') || name.ends_with("//")) return;
    if (std::ranges::count(program_.files_, name) == 0) {
      program_.files_.push_back(name);
    }
  }

  // Returns how many lines it took, and advances `position` past them.
  absl::StatusOr<size_t> AddNext(Lines lines, Position& position) {
    const SourceForm& form = program_.form_;
    const auto directive = JoinDirective(lines, form);
    const auto code = directive ? std::nullopt : JoinStatements(lines, form);
    lines = lines.first(directive ? directive->line_count
                        : code    ? code->line_count
                                  : 1);
    if (const std::optional<SourceFile> file = FindIncluded(lines, code)) {
      for (const std::string& line : lines) position.Advance(line);
      RETURN_IF_ERROR(AddFile(*file));
      return lines.size();
    }

    Statement statement = {position, program_.lines_.size()};
    statement.follows_openmp_directive = has_met_openmp_;
    if (directive || code) has_met_openmp_ = false;
    has_met_openmp_ |= IsOpenMpDirective(lines[0], form);
    AddLines(lines, position);
    statement.line_count = program_.lines_.size() - statement.first_line;
    if (directive) {
      RETURN_IF_ERROR(AddDirective(directive->text, statement));
    } else if (code) {
      AddStatements(code->text, statement);
    }
    return lines.size();
  }

  // gfortran reports a file that is missing or includes itself. libacc's own
  // is left out, or its interfaces would pass for the program's.
  std::optional<SourceFile> FindIncluded(
      Lines lines, const std::optional<JoinedLine>& code) const {
    std::optional<std::string> name = IncludedName(lines[0]);
    if (!name && code &&
        (lines.size() == 1 || program_.form_.continued_includes)) {
      name = IncludedName(code->text);
    }
    if (!name || name->ends_with("openacc_lib.h")) return std::nullopt;
    std::optional<SourceFile> file = find_include_(*name);
    if (file && std::ranges::count(open_files_, file->path) > 0) file.reset();
    return file;
  }

  void AddLines(Lines lines, Position& position) {
    for (const std::string& line : lines) {
      if (const std::optional<Position> marked = ParseLineMarker(line)) {
        if (marked->file.ends_with("//")) continue;
        position = {marked->file, marked->line};
        NoteFile(position.file);
      } else {
        program_.lines_.push_back({line, position});
        position.Advance(line);
      }
    }
  }

  absl::Status AddDirective(std::string_view text, Statement statement) {
    auto directive = ParseDirective(text, Language::kFortran);
    if (!directive.ok()) {
      return statement.position.Error(directive.status().message());
    }
    if (directive->kind != Directive::Kind::kUnknown) {
      statement.directive = *std::move(directive);
      program_.statements_.push_back(std::move(statement));
    }
    return absl::OkStatus();
  }

  void AddStatements(std::string_view joined, const Statement& lines) {
    for (const std::string& text : Split(joined, ';', Language::kFortran)) {
      if (text.empty()) continue;
      Statement& statement = program_.statements_.emplace_back(lines);
      const char* const end = text.data() + text.size();
      statement.text =
          Trim({std::from_chars(text.data(), end, statement.label).ptr, end});
      statement.code = Squeeze(statement.text);
    }
  }

  FortranProgram& program_;
  const IncludeFinder& find_include_;
  std::vector<std::string> open_files_;
  bool has_met_openmp_ = false;  // Since the last statement.
};

absl::StatusOr<FortranProgram> FortranProgram::Read(
    const SourceFile& file, const SourceForm& form,
    const IncludeFinder& find_include) {
  FortranProgram program;
  program.form_ = form;
  RETURN_IF_ERROR(Reader(program, find_include).AddFile(file));
  return program;
}

bool FortranProgram::is_changed() const {
  return std::ranges::any_of(statements_, IsChanged);
}

std::string FortranProgram::Write() const {
  Writer writer(form_);
  size_t line = 0;
  const auto copy_lines_up_to = [&](size_t end) {
    for (; line < end; ++line) {
      writer.AddLine(lines_[line].text, lines_[line].position);
    }
  };
  for (auto first = statements_.begin(); first != statements_.end();) {
    const auto end =
        std::find_if(first, statements_.end(), [&](const Statement& each) {
          return each.first_line != first->first_line;
        });
    const std::span<const Statement> group(first, end);
    first = end;
    if (std::ranges::none_of(group, IsChanged)) continue;
    copy_lines_up_to(group[0].first_line);
    const size_t end_line = line + group[0].line_count;
    for (const Statement& statement : group) {
      writer.Add(statement.before);
      if (statement.replacement) {
        writer.Add(*statement.replacement);
      } else if (group.size() == 1) {
        copy_lines_up_to(end_line);
      } else {
        writer.Add(
            {{statement.LabelPrefix() + statement.text, statement.position}});
      }
      writer.Add(statement.after);
    }
    line = end_line;
  }
  copy_lines_up_to(lines_.size());
  return writer.Finish();
}

}  // namespace libacc::source
