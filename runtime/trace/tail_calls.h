// An optimising compiler turns a function's last call into a jump. The return
// address then lies in that function's caller, on a line with no OpenACC in it.
// This reads the x86-64 code there to find the jump.

#ifndef RUNTIME_TRACE_TAIL_CALLS_H_
#define RUNTIME_TRACE_TAIL_CALLS_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "runtime/base/address.h"

namespace libacc {

using IsReadable = absl::FunctionRef<bool(HostRange)>;

// The function that the instruction before `return_address` calls, directly or
// through the loader's tables. Null for a call through a register.
HostAddress FindCallee(HostAddress return_address, IsReadable is_readable);

// The end of each jump in `function` that leads, through the loader's tables,
// to a function for which `is_wanted` holds.
std::vector<HostAddress> FindJumps(
    HostRange function, IsReadable is_readable,
    absl::FunctionRef<bool(HostAddress)> is_wanted);

}  // namespace libacc

#endif  // RUNTIME_TRACE_TAIL_CALLS_H_
