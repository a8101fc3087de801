#ifndef RUNTIME_PROF_ARGUMENTS_H_
#define RUNTIME_PROF_ARGUMENTS_H_

#include <array>
#include <optional>
#include <string>

#include "include/acc_callback.h"
#include "runtime/prof/callbacks.h"
#include "runtime/prof/notices.h"
#include "runtime/trace/event.h"

namespace libacc {

// acc_ev_none for an event that the interface lacks.
acc_event_t EventType(const Event& event);

// What the callbacks of one event are called with.
class CallbackArguments {
 public:
  // With no `parent`, it is the construct of the current call.
  CallbackArguments(const Event& event, acc_event_t type,
                    std::optional<acc_construct_t> parent);
  CallbackArguments(const CallbackArguments&) = delete;
  CallbackArguments& operator=(const CallbackArguments&) = delete;

  // For acc_ev_error. The message must outlive the calls.
  void SetError(const ToolError& error);
  acc_event_t type() const { return type_; }
  void*& tool_info() { return event_info_.other_event.tool_info; }

  void Call(const Callback& callback);

 private:
  const acc_event_t type_;
  std::string variable_;
  std::array<size_t, 2> gangs_per_dimension_ = {};
  acc_callback_info callback_info_;
  acc_event_info event_info_;
  acc_api_info api_info_;
};

}  // namespace libacc

#endif  // RUNTIME_PROF_ARGUMENTS_H_
