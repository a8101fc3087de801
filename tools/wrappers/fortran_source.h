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
#include "tools/wrappers/fortran_translation.h"
#include "tools/wrappers/source_line.h"

namespace libacc {

struct SourceFile {
  std::string path;
  std::string text;
};

// A Fortran source as a sequence of plain text and of directives and calls to
// translate, with the INCLUDE files that hold any of those spliced in. Markers
// keep every line at its place.
class FortranSource {
 public:
  using IncludeFinder =
      std::function<std::optional<SourceFile>(const std::string& name)>;

  // `file` is past the preprocessor, if it needs one.
  static absl::StatusOr<FortranSource> Read(const SourceFile& file,
                                            const SourceForm& form,
                                            const IncludeFinder& find_include,
                                            Ambition ambition = Ambition::kAll);

  struct Lowered {
    std::string text;
    std::string warnings;
    bool differs = false;  // From the source, in more than its markers.
  };

  // The text under the present guesses.
  Lowered Lower(Audience audience = Audience::kProgram) const;

  // Whether it may itself use the module `openacc` or include openacc_lib.h.
  bool mentions_openacc() const { return mentions_openacc_; }

  // Changes each guess that gfortran's `diagnostics` on a probe blame. Returns
  // false if none has another answer.
  bool GuessAgain(std::string_view diagnostics);

  // The files that the text came from, in order.
  const std::vector<std::string>& files() const { return files_; }

 private:
  // Lines to translate.
  struct Choice {
    Translator translator;
    std::vector<size_t> answers;
    Position position;
    std::string kept;     // The lines as they are.
    std::string blanked;  // The comments and markers among them.
  };

  // Text, then perhaps lines to translate.
  struct Piece {
    std::string text;
    std::optional<Choice> choice;
  };

  class Reader;

  explicit FortranSource(const SourceForm& form) : form_(form), pieces_(1) {}

  SourceForm form_;
  std::vector<Piece> pieces_;  // Only the last has no choice.
  std::vector<std::string> files_;
  bool mentions_openacc_ = false;
};

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_FORTRAN_SOURCE_H_
