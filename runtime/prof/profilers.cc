#include "runtime/prof/profilers.h"

namespace libacc {

absl::Status LoadProfilers(const Settings& settings) {
  if (settings.profilers.empty()) return absl::OkStatus();
  return absl::UnimplementedError("no ACC_PROFLIB yet");
}

}  // namespace libacc
