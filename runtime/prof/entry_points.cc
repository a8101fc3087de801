// The routines of acc_callback.h.

#include <dlfcn.h>

#include <mutex>
#include <set>
#include <string_view>

#include "absl/strings/str_format.h"
#include "include/acc_callback.h"
#include "runtime/prof/dispatcher.h"
#include "runtime/prof/notices.h"
#include "runtime/trace/output.h"

namespace libacc {
namespace {

enum class Change { kRegister, kUnregister };

// The numbers between the events are let through, for a loop up to acc_ev_last.
bool IsValid(int event, acc_callback callback, int mode) {
  if (event < acc_ev_none || event >= acc_ev_last) return false;
  const bool means_all = event == acc_ev_none && callback == nullptr;
  switch (mode) {
    case acc_reg:
      return event != acc_ev_none && callback != nullptr;
    case acc_toggle:
      return event != acc_ev_none || means_all;
    case acc_toggle_per_thread:
      return means_all;
    default:
      return false;
  }
}

// Each callback may be that of a tool whose static objects are newer than the
// last exit handler. One that comes and goes must not pile handlers up.
bool IsNew(acc_callback callback) {
  static constinit std::mutex mutex;
  static auto* const known = new std::set<acc_callback>;
  const std::lock_guard lock(mutex);
  return known->insert(callback).second;
}

// A tool's mistake is no reason to end the program that it watches.
void Apply(Edition edition, Change change, int event, acc_callback callback,
           int mode) {
  if (!IsValid(event, callback, mode)) {
    Report(
        absl::StrFormat("acc_%s_%s is ignored: event %d with %s callback is "
                        "not valid in mode %d",
                        edition == Edition::kProf ? "prof" : "callback",
                        change == Change::kRegister ? "register" : "unregister",
                        event, callback == nullptr ? "no" : "a", mode));
    return;
  }
  const auto type = static_cast<acc_event_t>(event);
  const bool enable = change == Change::kRegister;
  if (mode == acc_toggle_per_thread) {
    Dispatcher::SetEnabledOnThisThread(enable);
  } else if (mode == acc_toggle) {
    Dispatcher::Get().callbacks().SetEnabled(type, callback, enable);
  } else if (enable) {
    Dispatcher::Get().callbacks().Add(type, {callback, edition});
    if (IsNew(callback)) DismissToolsAtExit();
  } else {
    Dispatcher::Get().callbacks().Remove(type, callback);
  }
}

// Searches libacc itself: in the global scope, libgomp may come first.
void* FindOwnSymbol(const char* name) {
  Dl_info self;
  if (dladdr(reinterpret_cast<void*>(FindOwnSymbol), &self) == 0)
    return nullptr;
  void* const library = dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return nullptr;
  void* const symbol = dlsym(library, name);
  dlclose(library);
  return symbol;
}

}  // namespace

extern "C" {

void acc_callback_register(acc_event_t event_type, acc_callback callback,
                           acc_register_t info) {
  Apply(Edition::kCallback, Change::kRegister, event_type, callback, info);
}

void acc_callback_unregister(acc_event_t event_type, acc_callback callback,
                             acc_register_t info) {
  Apply(Edition::kCallback, Change::kUnregister, event_type, callback, info);
}

void acc_prof_register(acc_event_t event_type, acc_prof_callback callback,
                       acc_register_t info) {
  Apply(Edition::kProf, Change::kRegister, event_type, callback, info);
}

void acc_prof_unregister(acc_event_t event_type, acc_prof_callback callback,
                         acc_register_t info) {
  Apply(Edition::kProf, Change::kUnregister, event_type, callback, info);
}

acc_query_fn acc_prof_lookup(const char* name) {
  const std::string_view text = name != nullptr ? name : "";
  if (!text.starts_with("acc_") && !text.starts_with("accx_")) return nullptr;
  return reinterpret_cast<acc_query_fn>(FindOwnSymbol(name));
}

// What a program with no tool binds to. libacc has no callbacks to register.
void acc_register_library(acc_prof_reg /*register_callback*/,
                          acc_prof_reg /*unregister_callback*/,
                          acc_prof_lookup_func /*lookup*/) {}

}  // extern "C"
}  // namespace libacc
