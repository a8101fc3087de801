#include "runtime/trace/observers.h"

namespace libacc {

absl::Status StartObservers(const Settings& settings) {
  if (settings.log || settings.profile || !settings.trace_file.empty()) {
    return absl::UnimplementedError("no log, profile or timeline yet");
  }
  return absl::OkStatus();
}

}  // namespace libacc
