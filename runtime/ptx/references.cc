#include "runtime/ptx/references.h"

#include <optional>
#include <utility>

#include "runtime/ptx/syntax.h"

namespace libacc::ptx {

References::References(absl::Span<const std::string_view> objects) {
  for (const std::string_view text : objects) {
    const std::optional<Object> object = ParseObject(text);
    if (!object) continue;
    for (const Function& function : object->functions) {
      if (!function.body) continue;
      functions_[function.name].unread_bodies.push_back(*function.body);
    }
  }
}

References::Names References::ReachedFrom(std::string_view function) {
  Names reached;
  std::vector<std::string_view> pending = {function};
  while (!pending.empty()) {
    const auto found = functions_.find(pending.back());
    pending.pop_back();
    if (found == functions_.end()) continue;
    Node& node = found->second;
    for (const std::string_view body : std::exchange(node.unread_bodies, {})) {
      for (const std::string_view name : NamesIn(body)) {
        if (!name.starts_with('%')) node.names.insert(name);
      }
    }
    for (const std::string_view name : node.names) {
      if (reached.insert(name).second) pending.push_back(name);
    }
  }
  return reached;
}

}  // namespace libacc::ptx
