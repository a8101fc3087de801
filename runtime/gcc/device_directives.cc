// The entry points of init, shutdown and set, which GCC's development branch
// emits. A number of -1 means that the directive gives none, and so does the
// type acc_device_none.

#include "include/openacc.h"
#include "runtime/base/call_site.h"
#include "runtime/process/thread_state.h"

namespace {

acc_device_t OrCurrent(acc_device_t type) {
  return type == acc_device_none ? acc_device_current : type;
}

}  // namespace

extern "C" {

void GOACC_init(int number, acc_device_t type) {
  LIBACC_ENTRY_POINT("init");
  if (number == -1) {
    acc_init(OrCurrent(type));
  } else {
    acc_init_device(number, OrCurrent(type));
  }
}

void GOACC_shutdown(int number, acc_device_t type) {
  LIBACC_ENTRY_POINT("shutdown");
  if (number == -1 && type == acc_device_none) {
    libacc::ThreadState::Get().Shutdown();
  } else if (number == -1) {
    acc_shutdown(OrCurrent(type));
  } else {
    acc_shutdown_device(number, OrCurrent(type));
  }
}

void GOACC_set_device(int number, acc_device_t type) {
  LIBACC_ENTRY_POINT("set");
  if (number == -1) {
    acc_set_device_type(OrCurrent(type));
  } else {
    // With a number alone it passes the default type. All types then get it.
    acc_set_device_num(number,
                       type == acc_device_default ? acc_device_none : type);
  }
}

}  // extern "C"
