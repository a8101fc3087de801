#include "runtime/prof/dispatcher.h"

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/trace/open_spans.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

// The value of _OPENACC in GCC, whose structures these are.
constexpr int kInterfaceVersion = 201711;
static_assert(sizeof(acc_prof_info) == 72 && sizeof(acc_api_info) == 40);
static_assert(sizeof(acc_data_event_info) == 56 &&
              sizeof(acc_launch_event_info) == 56 &&
              sizeof(acc_other_event_info) == 24);

constinit thread_local bool thread_enabled = true;
constinit thread_local OpenSpans<void*> tool_infos;

// Each end event follows its start event in acc_event_t.
acc_event_t EventType(const Event& event) {
  constexpr std::pair<EventKind, acc_event_t> kTypes[] = {
      {EventKind::kDeviceInit, acc_ev_device_init_start},
      {EventKind::kDeviceShutdown, acc_ev_device_shutdown_start},
      {EventKind::kCompute, acc_ev_compute_construct_start},
      {EventKind::kEnter, acc_ev_enter_data_start},
      {EventKind::kExit, acc_ev_exit_data_start},
      {EventKind::kUpdate, acc_ev_update_start},
      {EventKind::kLaunch, acc_ev_enqueue_launch_start},
      {EventKind::kUpload, acc_ev_enqueue_upload_start},
      {EventKind::kDownload, acc_ev_enqueue_download_start},
      {EventKind::kWait, acc_ev_wait_start},
      {EventKind::kAllocate, acc_ev_alloc},
      {EventKind::kFree, acc_ev_free},
      {EventKind::kMap, acc_ev_create},
      {EventKind::kUnmap, acc_ev_delete},
      {EventKind::kRuntimeShutdown, acc_ev_runtime_shutdown},
  };
  for (const auto& [kind, type] : kTypes) {
    if (kind != event.kind) continue;
    return static_cast<acc_event_t>(type +
                                    (event.phase == Phase::kEnd ? 1 : 0));
  }
  return acc_ev_none;
}

// GCC calls the same function for parallel, kernels and serial.
acc_construct_t ParentConstruct(const Caller* caller) {
  constexpr std::pair<std::string_view, acc_construct_t> kConstructs[] = {
      {"compute", acc_construct_parallel},
      {"data", acc_construct_data},
      {"end", acc_construct_data},
      {"enter data", acc_construct_enter_data},
      {"exit data", acc_construct_exit_data},
      {"host_data", acc_construct_host_data},
      {"declare", acc_construct_declare},
      {"init", acc_construct_init},
      {"shutdown", acc_construct_shutdown},
      {"set", acc_construct_set},
      {"update", acc_construct_update},
      {"wait", acc_construct_wait},
  };
  const std::string_view name = caller != nullptr ? caller->name : "";
  for (const auto& [prefix, construct] : kConstructs) {
    if (name.starts_with(prefix)) return construct;
  }
  return acc_construct_runtime_api;
}

bool IsImplicit(const Event& event, const Caller* caller) {
  if (event.kind != EventKind::kDeviceInit) return event.implicit;
  const std::string_view name = caller != nullptr ? caller->name : "";
  return !name.starts_with("acc_init") && !name.starts_with("init");
}

bool IsDataEvent(EventKind kind) {
  return IsTransfer(kind) || kind == EventKind::kAllocate ||
         kind == EventKind::kFree || kind == EventKind::kMap ||
         kind == EventKind::kUnmap;
}

const char* NullIfEmpty(const std::string& text) {
  return text.empty() ? nullptr : text.c_str();
}

acc_prof_info MakeProfInfo(const Event& event, acc_event_t type) {
  const SourcePosition& position = PositionOf(CallScope::Current());
  return {.event_type = type,
          .valid_bytes = sizeof(acc_prof_info),
          .version = kInterfaceVersion,
          .device_type = static_cast<acc_device_t>(event.device_id.type),
          .device_number = event.device_id.number,
          .thread_id = ThreadNumber(),
          .async = static_cast<int>(event.queue),
          .async_queue = static_cast<int>(event.queue),
          .src_file = NullIfEmpty(position.file),
          .func_name = NullIfEmpty(position.function),
          .line_no = position.line > 0 ? position.line : -1,
          .end_line_no = -1,
          .func_line_no = -1,
          .func_end_line_no = -1};
}

acc_event_info MakeEventInfo(const Event& event, acc_event_t type,
                             const char* variable, void* tool_info) {
  const Caller* const caller = CallScope::Current().caller;
  const acc_construct_t parent = ParentConstruct(caller);
  const int implicit = IsImplicit(event, caller) ? 1 : 0;
  if (IsDataEvent(event.kind)) {
    return {.data_event = {type, sizeof(acc_data_event_info), parent, implicit,
                           tool_info, variable, event.bytes,
                           event.host.pointer(), event.device.pointer()}};
  }
  if (event.kind == EventKind::kLaunch) {
    return {.launch_event = {type, sizeof(acc_launch_event_info), parent,
                             implicit, tool_info, event.kernel,
                             static_cast<size_t>(event.gangs),
                             static_cast<size_t>(event.workers),
                             static_cast<size_t>(event.vector_length)}};
  }
  return {.other_event = {type, sizeof(acc_other_event_info), parent, implicit,
                          tool_info}};
}

acc_api_info MakeApiInfo(DeviceType type) {
  return {.device_api = type == DeviceType::kNvidia ? acc_device_api_cuda
                        : type == DeviceType::kHost ? acc_device_api_none
                                                    : acc_device_api_other,
          .valid_bytes = sizeof(acc_api_info),
          .device_type = static_cast<acc_device_t>(type),
          .vendor = -1};
}

// Returns the tool_info that the callbacks left.
void* Call(const Callbacks::List& callbacks, const Event& event,
           acc_event_t type, void* tool_info) {
  const std::string variable =
      IsDataEvent(event.kind) ? VariableAt(event.host) : "";
  acc_prof_info prof_info = MakeProfInfo(event, type);
  acc_event_info event_info =
      MakeEventInfo(event, type, NullIfEmpty(variable), tool_info);
  acc_api_info api_info = MakeApiInfo(event.device_id.type);
  for (const acc_prof_callback callback : callbacks) {
    callback(&prof_info, &event_info, &api_info);
  }
  return event_info.other_event.tool_info;
}

}  // namespace

Dispatcher& Dispatcher::Get() {
  static Dispatcher* const dispatcher = [] {
    auto owned = std::make_unique<Dispatcher>();
    Dispatcher* const observer = owned.get();
    AddObserver(std::move(owned));
    return observer;
  }();
  return *dispatcher;
}

void Dispatcher::SetEnabledOnThisThread(bool enabled) {
  thread_enabled = enabled;
}

void Dispatcher::OnEvent(const Event& event) {
  const acc_event_t type = EventType(event);
  if (type == acc_ev_none) return;
  Callbacks::List callbacks;
  if (thread_enabled) callbacks = callbacks_.Enabled(type);
  void* tool_info = nullptr;
  if (event.phase == Phase::kEnd) {
    std::ranges::reverse(callbacks);
    if (void* const* const kept = tool_infos.Pop()) tool_info = *kept;
  }
  if (!callbacks.empty()) tool_info = Call(callbacks, event, type, tool_info);
  if (event.phase == Phase::kBegin) tool_infos.Push(tool_info);
}

}  // namespace libacc
