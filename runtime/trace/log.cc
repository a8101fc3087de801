#include "runtime/trace/log.h"

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "runtime/trace/output.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

std::string HostSide(const Event& event) {
  const std::string variable =
      event.name != nullptr ? event.name : VariableAt(event.host);
  return absl::StrCat("host ", ToString(event.host),
                      variable.empty() ? "" : " (" + variable + ")");
}

// None for the events that only group others.
std::optional<std::string> Details(const Event& event) {
  const std::string device = "device " + ToString(event.device);
  switch (event.kind) {
    case EventKind::kUpload:
    case EventKind::kDownload:
    case EventKind::kMap:
    case EventKind::kUnmap:
      return absl::StrCat(" ", event.bytes, " bytes, ", HostSide(event), ", ",
                          device);
    case EventKind::kDeviceCopy:
    case EventKind::kAllocate:
    case EventKind::kFree:
      return absl::StrCat(" ", event.bytes, " bytes, ", device);
    case EventKind::kDetach:
      return " the pointer at " + HostSide(event);
    case EventKind::kAttach:
      return absl::StrCat(" the pointer at ", HostSide(event), ", now ",
                          ToString(event.device));
    case EventKind::kLaunch:
      return absl::StrFormat(" %s, gangs %d, workers %d, vector length %d",
                             event.kernel != nullptr ? event.kernel : "kernel",
                             event.gangs, event.workers, event.vector_length);
    case EventKind::kWait:
      if (event.for_any) return " for any of the queues";
      return event.queue == QueueId::kSync ? " for all queues" : "";
    case EventKind::kDeviceInit:
    case EventKind::kDeviceShutdown:
      return "";
    default:
      return std::nullopt;
  }
}

}  // namespace

void Log::OnEvent(const Event& event) {
  if (event.phase == Phase::kEnd) return;
  const std::optional<std::string> details = Details(event);
  if (!details) return;
  Report(absl::StrCat(Describe(CallScope::Current()), ": ", Name(event.kind),
                      *details, " on ", Name(event.device_id, event.queue)));
}

}  // namespace libacc
