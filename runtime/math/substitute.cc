#include "runtime/math/substitute.h"

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "runtime/math/expand.h"
#include "runtime/math/functions.h"
#include "runtime/ptx/syntax.h"

namespace libacc::math {
namespace {

using Names = std::vector<std::string_view>;
using NameSet = absl::flat_hash_set<std::string_view>;

constexpr std::string_view kImport = ".extern ";

// What an object shares with others. It points into the object's text.
struct Linkage {
  Names exports;
  Names imports;  // Without those that are replaced.
  FunctionsByName replacements;
  bool has_kernel = false;
};

// The name in ".func (RESULT) name (PARAMETERS)" or ".global .u32 name[2] =
// ...".
std::string_view DeclaredName(std::string_view declaration) {
  if (absl::ConsumePrefix(&declaration, ".func (")) {
    declaration.remove_prefix(declaration.find(')') + 1);
  }
  declaration = absl::StripAsciiWhitespace(
      declaration.substr(0, declaration.find_first_of("([=;")));
  return declaration.substr(declaration.find_last_of(" \t") + 1);
}

// A function with other parameters than C's is somebody else's.
std::optional<FunctionText> FunctionFor(std::string_view declaration) {
  std::optional<FunctionText> ours = WriteFunction(DeclaredName(declaration));
  if (ours && !EqualButForSpaces(declaration, ours->declaration)) ours.reset();
  return ours;
}

// GCC starts a line with each declaration.
Linkage ReadLinkage(std::string_view object) {
  Linkage linkage;
  for (const std::string_view line : absl::StrSplit(object, '\n')) {
    std::string_view rest = absl::StripAsciiWhitespace(line);
    if (absl::ConsumePrefix(&rest, kImport)) {
      if (std::optional<FunctionText> function = FunctionFor(rest)) {
        linkage.replacements.emplace(DeclaredName(rest), *std::move(function));
      } else {
        linkage.imports.push_back(DeclaredName(rest));
      }
    } else if (absl::ConsumePrefix(&rest, ".visible ")) {
      linkage.exports.push_back(DeclaredName(rest));
    } else if (absl::ConsumePrefix(&rest, ".weak ")) {
      const bool is_prototype =
          rest.starts_with(".func") && rest.ends_with(';');
      if (!is_prototype) linkage.exports.push_back(DeclaredName(rest));
      linkage.imports.push_back(DeclaredName(rest));
    }
    linkage.has_kernel |= rest.starts_with(".entry");
  }
  return linkage;
}

// Which objects need which, once the replacements are made.
class Dependencies {
 public:
  explicit Dependencies(const std::vector<Linkage>& objects)
      : objects_(objects) {
    for (size_t i = 0; i < objects.size(); ++i) {
      for (const std::string_view name : objects[i].exports)
        exporters_[name].push_back(i);
    }
  }

  // Marks the objects that define `names`, and all that those need.
  std::vector<bool> Reach(Names names) const {
    std::vector<bool> reached(objects_.size());
    while (!names.empty()) {
      const auto found = exporters_.find(names.back());
      names.pop_back();
      if (found == exporters_.end()) continue;
      for (const size_t i : found->second) {
        if (reached[i]) continue;
        reached[i] = true;
        names.insert(names.end(), objects_[i].imports.begin(),
                     objects_[i].imports.end());
      }
    }
    return reached;
  }

 private:
  const std::vector<Linkage>& objects_;
  absl::flat_hash_map<std::string_view, std::vector<size_t>> exporters_;
};

// An object goes if a replaced function needed it, and nothing else does.
std::vector<bool> ObjectsToKeep(const std::vector<Linkage>& objects) {
  const Dependencies dependencies(objects);
  Names replaced;
  for (const Linkage& object : objects) {
    for (const auto& [name, function] : object.replacements)
      replaced.push_back(name);
  }
  const std::vector<bool> served_newlib = dependencies.Reach(replaced);
  const auto stays_anyway = [&](size_t i) {
    return i == 0 || objects[i].has_kernel || !served_newlib[i];
  };
  Names needed;
  for (size_t i = 0; i < objects.size(); ++i) {
    if (!stays_anyway(i)) continue;
    needed.insert(needed.end(), objects[i].imports.begin(),
                  objects[i].imports.end());
  }
  std::vector<bool> keep = dependencies.Reach(needed);
  for (size_t i = 0; i < objects.size(); ++i)
    keep[i] = keep[i] || stays_anyway(i);
  return keep;
}

// The functions that are still called, or whose address is taken.
NameSet StillUsed(std::string_view object, const FunctionsByName& functions) {
  NameSet used;
  for (std::string_view line : absl::StrSplit(object, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (line.starts_with("//") || line.starts_with(kImport)) continue;
    for (const std::string_view name : ptx::NamesIn(line)) {
      const bool is_opcode = name.end() != line.end() && *name.end() == '.';
      if (!is_opcode && functions.contains(name)) used.insert(name);
    }
  }
  return used;
}

// Turns their imports into definitions. The driver would compile one even if
// nothing used it.
std::string Define(std::string_view object, const FunctionsByName& functions) {
  const NameSet used = StillUsed(object, functions);
  NameSet defined;  // GCC may import a function twice.
  std::vector<ptx::Edit> edits;
  for (const std::string_view line : absl::StrSplit(object, '\n')) {
    std::string_view rest = absl::StripAsciiWhitespace(line);
    if (!absl::ConsumePrefix(&rest, kImport)) continue;
    const auto found = functions.find(DeclaredName(rest));
    if (found == functions.end()) continue;
    const auto& [name, function] = *found;
    std::string& text = edits.emplace_back(ptx::Edit{line}).new_text;
    if (!defined.insert(name).second) continue;
    text = function.tables;
    if (used.contains(name)) text += function.definition;
  }
  return ptx::ApplyEdits(object, std::move(edits));
}

}  // namespace

std::vector<std::string> Substitute(const std::vector<std::string>& objects) {
  std::vector<Linkage> linkages;
  linkages.reserve(objects.size());
  for (const std::string& object : objects)
    linkages.push_back(ReadLinkage(object));
  const std::vector<bool> keep = ObjectsToKeep(linkages);
  std::vector<std::string> result;
  for (size_t i = 0; i < objects.size(); ++i) {
    if (!keep[i]) continue;
    const FunctionsByName& functions = linkages[i].replacements;
    result.push_back(
        functions.empty()
            ? objects[i]
            : Define(ExpandCalls(objects[i], functions), functions));
  }
  return result;
}

}  // namespace libacc::math
