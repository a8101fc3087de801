#include "runtime/ptx/moves.h"

#include "absl/strings/str_replace.h"

namespace libacc::ptx {

std::string MendMoves(std::string_view object) {
  return absl::StrReplaceAll(
      object, {{"cvt.u64.f64", "mov.b64"}, {"cvt.f64.u64", "mov.b64"}});
}

}  // namespace libacc::ptx
