#ifndef RUNTIME_TRACE_OBSERVERS_H_
#define RUNTIME_TRACE_OBSERVERS_H_

#include "absl/status/status.h"
#include "runtime/base/settings.h"
#include "runtime/trace/observer.h"  // IWYU pragma: export

namespace libacc {

// Opens the report file, and adds the log, profile, timeline and NVTX ranges as
// far as the settings ask for them. FinishObservers completes their output.
absl::Status StartObservers(const Settings& settings);

}  // namespace libacc

#endif  // RUNTIME_TRACE_OBSERVERS_H_
