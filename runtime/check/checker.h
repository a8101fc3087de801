// The checker of data movement. It observes events, and reads the present table
// and both copies of the data; it changes nothing. Only the data layer's
// filling of new memory with a pattern is done for its sake.

#ifndef RUNTIME_CHECK_CHECKER_H_
#define RUNTIME_CHECK_CHECKER_H_

#include <memory>

#include "runtime/base/settings.h"
#include "runtime/data/environment.h"

namespace libacc {

// Adds the checker as an observer, if the settings ask for it.
void StartChecker(const Settings& settings);

// Checks a device that has just been opened and has memory of its own, until it
// is shut down. Does nothing unless the checker has been started.
void CheckDevice(std::shared_ptr<DataEnvironment> environment);

}  // namespace libacc

#endif  // RUNTIME_CHECK_CHECKER_H_
