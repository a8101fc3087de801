#include "runtime/facts/device_directives.h"

#include "include/openacc.h"
#include "runtime/process/thread_state.h"

namespace libacc::facts {
namespace {

// With no device_type clause, the directive is for the current type.
void ForEachType(const Options& options, void (*for_all)(acc_device_t),
                 void (*for_one)(int, acc_device_t)) {
  const auto call = [&](int type) {
    if (options.device_number.has_value()) {
      for_one(*options.device_number, static_cast<acc_device_t>(type));
    } else {
      for_all(static_cast<acc_device_t>(type));
    }
  };
  if (options.device_types.empty()) call(acc_device_current);
  for (const int type : options.device_types) call(type);
}

}  // namespace

void Init(const Options& options) {
  ForEachType(options, acc_init, acc_init_device);
}

void Shutdown(const Options& options) {
  if (options.device_types.empty() && !options.device_number.has_value()) {
    return ThreadState::Get().Shutdown();
  }
  ForEachType(options, acc_shutdown, acc_shutdown_device);
}

void Set(const Options& options) {
  if (!options.device_types.empty()) {
    ForEachType(options, acc_set_device_type, acc_set_device_num);
  } else if (options.device_number.has_value()) {
    acc_set_device_num(*options.device_number, acc_device_none);  // All types.
  }
  if (options.default_async) acc_set_default_async(*options.default_async);
}

}  // namespace libacc::facts
