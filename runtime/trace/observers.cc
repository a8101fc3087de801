#include "runtime/trace/observers.h"

#include <memory>
#include <utility>

#include "runtime/base/status.h"
#include "runtime/trace/log.h"
#include "runtime/trace/nvtx.h"
#include "runtime/trace/output.h"
#include "runtime/trace/profile.h"
#include "runtime/trace/timeline.h"

namespace libacc {

absl::Status StartObservers(const Settings& settings) {
  if (!settings.output_file.empty()) {
    ASSIGN_OR_RETURN(const int descriptor,
                     CreateOutputFile("LIBACC_OUTPUT", settings.output_file));
    RedirectReports(descriptor);
  }
  if (settings.log) AddObserver(std::make_unique<Log>());
  if (settings.profile) AddObserver(std::make_unique<Profile>());
  if (!settings.trace_file.empty()) {
    ASSIGN_OR_RETURN(const int descriptor,
                     CreateOutputFile("LIBACC_TRACE", settings.trace_file));
    AddObserver(std::make_unique<Timeline>(descriptor));
  }
  if (settings.nvtx) AddObserver(std::make_unique<NvtxRanges>());
  return absl::OkStatus();
}

}  // namespace libacc
