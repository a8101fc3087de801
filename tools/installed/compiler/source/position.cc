#include "tools/installed/compiler/source/position.h"

#include <algorithm>
#include <charconv>
#include <climits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace libacc::source {

std::string Position::LineMarker() const {
  return absl::StrCat(
      "# ", line, " \"",
      absl::StrReplaceAll(file,
                          {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}),
      in_system_header ? "\" 3\n" : "\"\n");
}

void Position::Advance(std::string_view text) {
  if (std::optional<Position> marked = ParseLineMarker(text)) {
    *this = *std::move(marked);
  } else if (line < INT_MAX) {
    ++line;
  }
}

absl::Status Position::Error(std::string_view message) const {
  return absl::FailedPreconditionError(
      absl::StrCat(file, ":", line, ": error: ", message));
}

std::string Position::Warning(std::string_view message) const {
  return absl::StrCat(file, ":", line, ": warning: ", message, "\n");
}

std::optional<Position> ParseLineMarker(std::string_view line) {
  if (!line.starts_with("# ")) return std::nullopt;
  Position position;
  const auto [number_end, error] =
      std::from_chars(line.begin() + 2, line.end(), position.line);
  line = {number_end, line.end()};
  if (error != std::errc() || position.line < 0 || !line.starts_with(" \"")) {
    return std::nullopt;
  }
  for (size_t i = 2; i < line.size(); ++i) {
    if (line[i] == '"') {
      position.in_system_header = line.find('3', i) != std::string_view::npos;
      return position;
    }
    const bool escaped = line[i] == '\\' && i + 1 < line.size();
    if (escaped) ++i;
    position.file += escaped && line[i] == 'n' ? '\n' : line[i];
  }
  return std::nullopt;
}

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace libacc::source
