#ifndef RUNTIME_PTX_REFERENCES_H_
#define RUNTIME_PTX_REFERENCES_H_

#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"

namespace libacc::ptx {

// Which symbols the functions of an image mention. It points into the texts.
class References {
 public:
  using Names = absl::flat_hash_set<std::string_view>;

  explicit References(absl::Span<const std::string_view> objects);

  // All that the function mentions, itself or through the functions that it
  // mentions. Calls through a table of pointers are not followed.
  Names ReachedFrom(std::string_view function);

 private:
  struct Node {
    std::vector<std::string_view> unread_bodies;
    Names names;
  };

  absl::flat_hash_map<std::string_view, Node> functions_;
};

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_REFERENCES_H_
