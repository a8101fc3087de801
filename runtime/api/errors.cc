// The routine by which a program hears of an error.

#include "include/accx.h"
#include "runtime/process/error.h"

void accx_set_error_callback(accx_error_callback callback, void* context) {
  libacc::SetErrorCallback(callback, context);
}
