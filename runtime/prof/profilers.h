#ifndef RUNTIME_PROF_PROFILERS_H_
#define RUNTIME_PROF_PROFILERS_H_

#include "absl/status/status.h"
#include "runtime/base/settings.h"

namespace libacc {

// Calls acc_register_library in the program, if it has one, and in each library
// that ACC_PROFLIB names. They may call acc_* routines, so no lock may be held.
absl::Status LoadProfilers(const Settings& settings);

}  // namespace libacc

#endif  // RUNTIME_PROF_PROFILERS_H_
