// Names for addresses in the program, from its symbols and debug information.
// Slow the first time: for messages only.

#ifndef RUNTIME_TRACE_SYMBOLS_H_
#define RUNTIME_TRACE_SYMBOLS_H_

#include <string>

#include "runtime/base/address.h"
#include "runtime/base/call_site.h"

namespace libacc {

struct SourcePosition {
  std::string file;  // As the compiler recorded it; empty if unknown.
  int line = 0;
  std::string function;  // Demangled; empty if unknown.
  // "ocean.c:12"; without debug information "setup+0x2f"; without symbols
  // "ocean+0x11cf".
  std::string label;
};

// The result lives as long as the process.
const SourcePosition& PositionOf(CallSite site);

// "enter data at ocean.c:12 (in setup)"; without debug information,
// "enter data at setup+0x2f".
std::string Describe(CallSite site);

// "rho" or "rho+16" if a symbol covers the address; otherwise empty.
std::string VariableAt(HostAddress address);

}  // namespace libacc

#endif  // RUNTIME_TRACE_SYMBOLS_H_
