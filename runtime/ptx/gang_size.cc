#include "runtime/ptx/gang_size.h"

#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {

std::vector<std::string> DeclareGangSizes(absl::Span<const std::string> objects,
                                          const GangSizes& sizes) {
  std::vector<std::string> edited;
  for (const std::string& text : objects) {
    const Object object = ParseObject(text).value_or(Object());
    std::vector<Edit> edits;
    for (const Function& function : object.functions) {
      const auto size = sizes.find(function.name);
      if (!function.body || size == sizes.end()) continue;
      const std::string_view brace(function.body->data() - 1, 1);
      edits.push_back(
          {brace, absl::StrCat("\n.maxntid ", size->second, ",1,1\n{")});
    }
    edited.push_back(ApplyEdits(text, std::move(edits)));
  }
  return edited;
}

}  // namespace libacc::ptx
