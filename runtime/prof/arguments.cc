#include "runtime/prof/arguments.h"

#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/strings/strip.h"
#include "runtime/trace/observer.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

constexpr int kVersionOfOpenAcc34 = 202506;

// GCC's sizes.
static_assert(_ACC_PROF_INFO_VALID_BYTES == 72 &&
              _ACC_API_INFO_VALID_BYTES == 40 &&
              _ACC_DATA_EVENT_INFO_VALID_BYTES == 56 &&
              _ACC_LAUNCH_EVENT_INFO_VALID_BYTES == 56 &&
              _ACC_OTHER_EVENT_INFO_VALID_BYTES == 24);

// Without the wrappers, parallel, kernels and serial all say "compute".
acc_construct_t ParentConstruct(const Caller* caller) {
  constexpr std::pair<std::string_view, acc_construct_t> kConstructs[] = {
      {"compute", acc_construct_parallel},
      {"parallel", acc_construct_parallel},
      {"kernels", acc_construct_kernels},
      {"serial", acc_construct_serial},
      {"data", acc_construct_data},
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
  std::string_view name = caller != nullptr ? caller->name : "";
  absl::ConsumePrefix(&name, "end of ");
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

int AsyncOf(const Event& event) {
  return event.queue == QueueId::kSyncStream ? acc_async_sync
                                             : static_cast<int>(event.queue);
}

acc_callback_info MakeCallbackInfo(const Event& event, acc_event_t type) {
  const SourcePosition& position = PositionOf(CallScope::Current());
  return {.event_type = type,
          .valid_bytes = sizeof(acc_callback_info),
          .device_type = static_cast<acc_device_t>(event.device_id.type),
          .device_number = event.device_id.number,
          .thread_id = ThreadNumber(),
          .async = AsyncOf(event),
          .async_queue = AsyncOf(event),
          .src_file = NullIfEmpty(position.file),
          .func_name = NullIfEmpty(position.function),
          .line_no = position.line > 0 ? position.line : -1,
          .end_line_no = -1,
          .func_line_no = -1,
          .func_end_line_no = -1};
}

acc_api_info MakeApiInfo(const Event& event) {
  const DeviceType type = event.device_id.type;
  const ApiHandles handles = HandlesOf(event.device_id, event.queue);
  return {.device_api = type == DeviceType::kNvidia     ? acc_device_api_cuda
                        : type == DeviceType::kEmulated ? acc_device_api_other
                                                        : acc_device_api_none,
          .valid_bytes = sizeof(acc_api_info),
          .device_type = static_cast<acc_device_t>(type),
          .vendor = -1,
          .device_handle = handles.device,
          .context_handle = handles.context,
          .async_handle = handles.stream};
}

}  // namespace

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

CallbackArguments::CallbackArguments(const Event& event, acc_event_t type,
                                     std::optional<acc_construct_t> parent)
    : type_(type),
      callback_info_(MakeCallbackInfo(event, type)),
      api_info_(MakeApiInfo(event)) {
  const Caller* const caller = CallScope::Current().caller;
  const acc_construct_t construct = parent.value_or(ParentConstruct(caller));
  const int implicit = IsImplicit(event, caller) ? 1 : 0;
  if (IsDataEvent(event.kind)) {
    variable_ = event.name != nullptr ? event.name : VariableAt(event.host);
    event_info_.data_event = {type,
                              sizeof(acc_data_event_info),
                              construct,
                              implicit,
                              nullptr,
                              NullIfEmpty(variable_),
                              event.bytes,
                              event.host.pointer(),
                              event.device.pointer()};
  } else if (event.kind == EventKind::kLaunch) {
    const auto gangs = static_cast<size_t>(event.gangs);
    gangs_per_dimension_ = {1, gangs};  // GCC's gangs have one dimension.
    event_info_.launch_event = {type,
                                sizeof(acc_launch_event_info),
                                construct,
                                implicit,
                                nullptr,
                                event.kernel,
                                gangs,
                                static_cast<size_t>(event.workers),
                                static_cast<size_t>(event.vector_length),
                                gangs_per_dimension_.data()};
  } else {
    event_info_.other_event = {type, sizeof(acc_other_event_info), construct,
                               implicit, nullptr};
  }
}

void CallbackArguments::SetError(const ToolError& error) {
  const acc_other_event_info head = event_info_.other_event;
  event_info_.error_event = {
      .event_type = head.event_type,
      .valid_bytes = sizeof(acc_error_event_info),
      .parent_construct = head.parent_construct,
      .implicit = head.implicit,
      .error_code = error.code,
      .error_message = error.message,
      .runtime_info = static_cast<size_t>(error.driver_code)};
}

// Tools that were written for libgomp compare the version and the sizes with
// its own, and for equality.
void CallbackArguments::Call(const Callback& callback) {
  const bool is_old = callback.edition == Edition::kProf;
  callback_info_.version =
      is_old ? _ACC_PROF_INFO_VERSION : kVersionOfOpenAcc34;
  if (type_ == acc_ev_enqueue_launch_start ||
      type_ == acc_ev_enqueue_launch_end) {
    event_info_.launch_event.valid_bytes =
        is_old ? _ACC_LAUNCH_EVENT_INFO_VALID_BYTES
               : sizeof(acc_launch_event_info);
  }
  callback.function(&callback_info_, &event_info_, &api_info_);
}

}  // namespace libacc
