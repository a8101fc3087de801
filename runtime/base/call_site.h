// Where the program called libacc from. Recording this costs a few stores; it
// is turned into a file and line only when something is printed.

#ifndef RUNTIME_BASE_CALL_SITE_H_
#define RUNTIME_BASE_CALL_SITE_H_

#include <atomic>
#include <cstdint>
#include <string_view>

#include "runtime/base/thread_local.h"

namespace libacc {

// What the caller said about itself. Lives as long as the process.
struct Caller {
  const char* name;  // "enter data", "acc_copyin"
  // Only calls through accx.h can carry a position.
  const char* file = nullptr;
  int line = 0;
  const char* function = nullptr;
};

// Returns a lasting copy, the same one for the same text; null for null. The
// program's own strings go with their library, but a mapping may stay.
const char* InternName(const char* text);

// Returns a lasting copy, the same one for the same arguments.
const Caller* InternCaller(std::string_view name, std::string_view file,
                           int line);

struct CallSite {
  const Caller* caller = nullptr;  // Null outside any call.
  const void* return_address = nullptr;

  bool operator==(const CallSite&) const = default;
};

// Makes `site` the thread's current call site, unless it has one already: an
// entry point that calls another is still the one that the program called.
class CallScope {
 public:
  explicit CallScope(CallSite site)
      : is_outermost_(calls.current.caller == nullptr) {
    if (!is_outermost_) [[unlikely]]
      return;
    calls.current = site;
    ++calls.count;
    calls.in_call.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  ~CallScope() {
    if (!is_outermost_) [[unlikely]]
      return;
    calls.current = {};
    calls.in_call.store(false, std::memory_order_release);
  }
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;

  static CallSite Current() { return calls.current; }
  // Tells one of the thread's calls from the next.
  static uint64_t Count() { return calls.count; }
  // Whether this thread is in a call, for other threads to read.
  static const std::atomic<bool>& InCall() { return calls.in_call; }

 private:
  struct Calls {
    CallSite current;
    uint64_t count;
    std::atomic<bool> in_call;
  };
  static constinit inline LIBACC_HOT_THREAD_LOCAL Calls calls = {};

  const bool is_outermost_;
};

}  // namespace libacc

// The first statement of every exported function.
#define LIBACC_ENTRY_POINT(name)                         \
  static constexpr ::libacc::Caller kLibaccCaller{name}; \
  const ::libacc::CallScope libacc_call_scope(           \
      {&kLibaccCaller, __builtin_return_address(0)})

#endif  // RUNTIME_BASE_CALL_SITE_H_
