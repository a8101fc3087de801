#include "tools/installed/compiler/source/do_concurrent.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace libacc::source {
namespace {

constexpr Language kFortran = Language::kFortran;

struct Control {
  std::string index;
  std::string bounds;  // As in a DO statement.
  size_t dimension = kNone;
};

struct Header {
  std::string type;
  std::vector<Control> controls;
  std::string mask;
  std::vector<std::string> initialised;
  std::vector<Clause> locality;
};

bool ParseLocality(std::string_view text, Header& header) {
  while (!text.empty()) {
    const std::string_view name = LeadingName(text);
    text.remove_prefix(name.size());
    const auto list = TakeParentheses(text, kFortran);
    if (!list || !IsOneOf(name, "local local_init reduce shared default")) {
      return false;
    }
    if (IsOneOf(name, "shared default")) continue;
    header.locality.push_back(
        {name == "reduce" ? "reduction" : "private", std::string(*list)});
    if (name != "local_init") continue;
    for (const std::string& variable : Split(*list, ',', kFortran)) {
      header.initialised.push_back(variable);
    }
  }
  return true;
}

std::optional<Header> ParseHeader(std::string_view text) {
  Header header;
  std::string_view inside = TakeParentheses(text, kFortran).value_or("");
  const std::string outline = Outline(inside, kFortran);
  if (const size_t colons = outline.find("::"); colons < outline.find('=')) {
    header.type = inside.substr(0, colons);
    inside.remove_prefix(colons + 2);
  }
  for (const std::string& part : Split(inside, ',', kFortran)) {
    const std::string_view index = LeadingName(part);
    const std::string_view rest = std::string_view{part}.substr(index.size());
    if (!header.mask.empty()) return std::nullopt;
    if (rest.starts_with('=') && !rest.starts_with("==")) {
      header.controls.push_back(
          {std::string(index),
           absl::StrJoin(Split(rest.substr(1), ':', kFortran), ",")});
    } else {
      header.mask = part;
    }
  }
  if (header.controls.empty() || !ParseLocality(text, header)) {
    return std::nullopt;
  }
  return header;
}

// The subscripts in `code` that have most of the indices give each its
// dimension. `most` is how many the best so far had.
void FindDimensions(std::string_view code, std::vector<Control>& controls,
                    size_t& most) {
  for (size_t open = 1; (open = code.find('(', open)) != kNone; ++open) {
    std::string_view rest = code.substr(open);
    const auto inside = TakeParentheses(rest, kFortran);
    if (!inside || !IsNameCharacter(code[open - 1])) continue;
    const std::vector<std::string> subscripts = Split(*inside, ',', kFortran);
    std::vector<Control> placed = controls;
    std::set<size_t> dimensions;
    for (Control& control : placed) {
      const auto found = std::ranges::find_if(subscripts, [&](auto& each) {
        return !FindName(each, control.index, kFortran).empty();
      });
      control.dimension = found - subscripts.begin();
      if (found != subscripts.end()) dimensions.insert(control.dimension);
    }
    if (dimensions.size() > most) {
      most = dimensions.size();
      controls = std::move(placed);
    }
  }
}

class NestWriter {
 public:
  explicit NestWriter(const Position& position) : position_(position) {}

  // A construct around the nest.
  void Enclose(const std::string& opening, const std::string& closing) {
    Declare(opening);
    nest_.closing.insert(nest_.closing.begin(),
                         {closing, Generated(position_)});
  }

  void Declare(const std::string& text) {
    nest_.opening.push_back({text, Generated(position_)});
  }

  void DeclareIndices(const Header& header, bool has_directive) {
    if (header.type.empty() && has_directive) return;
    if (header.type.empty()) {
      Enclose("block", "end block");
      for (const Control& control : header.controls) {
        Declare(absl::StrCat("integer, parameter :: accx_kind_", control.index,
                             " = kind(", control.index, ")"));
      }
    }
    Enclose("block", "end block");
    for (const Control& control : header.controls) {
      Declare(absl::StrCat(header.type.empty()
                               ? "integer(accx_kind_" + control.index + ")"
                               : header.type,
                           " :: ", control.index));
    }
  }

  // The innermost loop keeps the name and the label, for CYCLE and its end.
  ConcurrentNest Write(const Header& header, const DoLoop& loop) {
    for (const std::string& name : header.initialised) {
      Enclose(
          absl::StrCat("associate (accx_initial_", name, " => (", name, "))"),
          "end associate");
    }
    for (const Control& control : header.controls) {
      std::string start = "do ";
      if (&control != &header.controls.back()) {
        nest_.closing.insert(nest_.closing.begin(), {"end do", position_});
      } else {
        if (loop.label != 0) absl::StrAppend(&start, loop.label, " ");
        if (!loop.construct_name.empty()) {
          start.insert(0, loop.construct_name + ": ");
        }
      }
      Add(absl::StrCat(start, control.index, " = ", control.bounds));
      nest_.indices.push_back(control.index);
    }
    for (const std::string& name : header.initialised) {
      Add(absl::StrCat(name, " = accx_initial_", name));
    }
    if (!header.mask.empty()) {
      Add(absl::StrCat("if (.not. (", header.mask, ")) cycle"));
    }
    nest_.locality = header.locality;
    return nest_;
  }

 private:
  void Add(const std::string& text) {
    nest_.loops.push_back({text, position_});
  }

  const Position& position_;
  ConcurrentNest nest_;
};

}  // namespace

absl::StatusOr<ConcurrentNest> MakeNest(const FortranContext& context,
                                        size_t statement, IndexOrder order,
                                        bool has_directive) {
  const Position& position = context.statements[statement].position;
  const DoLoop& loop = context.structure.loops.at(statement);
  std::optional<Header> header = ParseHeader(loop.concurrent);
  if (!header) return position.Error("this DO CONCURRENT is malformed");
  if (order == IndexOrder::kContiguousInnermost) {
    size_t most = 0;
    for (size_t i = statement + 1;
         i <= loop.last && most < header->controls.size(); ++i) {
      FindDimensions(context.statements[i].code, header->controls, most);
    }
    std::ranges::stable_sort(header->controls, std::greater(),
                             &Control::dimension);
  }
  NestWriter writer(position);
  writer.DeclareIndices(*header, has_directive);
  return writer.Write(*header, loop);
}

}  // namespace libacc::source
