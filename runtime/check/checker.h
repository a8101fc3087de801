#ifndef RUNTIME_CHECK_CHECKER_H_
#define RUNTIME_CHECK_CHECKER_H_

#include "runtime/base/settings.h"

namespace libacc {

// Adds the checker of data movement as an observer, if the settings ask for it.
// Call it after StartObservers: a failing check ends the process when it is
// finished, so it must be the last.
void StartChecker(const Settings& settings);

}  // namespace libacc

#endif  // RUNTIME_CHECK_CHECKER_H_
