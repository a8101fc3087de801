#ifndef RUNTIME_CHECK_LEAK_CHECK_H_
#define RUNTIME_CHECK_LEAK_CHECK_H_

#include "runtime/check/findings.h"
#include "runtime/data/environment.h"

namespace libacc {

// Reports the mappings that still hold a dynamic count, by the line that
// created them. Those of a data region that the program exits from are not
// leaks.
void ReportLeaks(DataEnvironment& environment, Findings& findings);

}  // namespace libacc

#endif  // RUNTIME_CHECK_LEAK_CHECK_H_
