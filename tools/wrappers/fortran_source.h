#ifndef TOOLS_WRAPPERS_FORTRAN_SOURCE_H_
#define TOOLS_WRAPPERS_FORTRAN_SOURCE_H_

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/wrappers/fortran_form.h"
#include "tools/wrappers/source_line.h"
#include "tools/wrappers/update_directive.h"

namespace libacc {

struct SourceFile {
  std::string path;
  std::string text;
};

// A Fortran source as a sequence of plain text and `update` directives, with
// the INCLUDE files that hold any such directive spliced in. Markers keep every
// line at its place.
class FortranSource {
 public:
  using IncludeFinder =
      std::function<std::optional<SourceFile>(const std::string& name)>;

  // `file` is past the preprocessor, if it needs one.
  static absl::StatusOr<FortranSource> Read(const SourceFile& file,
                                            const SourceForm& form,
                                            const IncludeFinder& find_include);

  // The text under the present guesses.
  absl::StatusOr<std::string> Lower() const;

  // Whether the text differs from the source under some guess.
  bool MayNeedLowering() const;

  // Moves on to another translation of each directive that gfortran's
  // `diagnostics` name. Returns false if none has another.
  bool GuessAgain(std::string_view diagnostics);

  // The files that the text came from, in order.
  const std::vector<std::string>& files() const { return files_; }

 private:
  struct Update {
    absl::StatusOr<std::vector<std::string>> Translate(size_t which) const;
    bool IsNamedIn(std::string_view diagnostics) const;
    bool GuessAgain();

    UpdateDirective directive;
    std::vector<Position> positions;  // Of its lines.
    std::string original;
    std::string blanked;  // The same lines without the directive.
    size_t guess = 0;     // An index into kTypeGuesses.
  };

  // Text, then perhaps a directive. Every change ends a piece.
  struct Piece {
    std::string text;
    std::optional<Update> update;
  };

  class Reader;

  explicit FortranSource(const SourceForm& form) : form_(form), pieces_(1) {}

  SourceForm form_;
  std::vector<Piece> pieces_;  // The last has no directive.
  std::vector<std::string> files_;
  bool guards_calls_ = false;
};

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_FORTRAN_SOURCE_H_
