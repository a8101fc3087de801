// Reads the STAND_IN_* variables that control.h lists. A value that is no
// number aborts: a test must not pass for having been misconfigured.

#ifndef TESTS_STAND_IN_MODEL_ENVIRONMENT_H_
#define TESTS_STAND_IN_MODEL_ENVIRONMENT_H_

#include "tests/stand_in/control.h"

namespace libacc::stand_in {

StandInSettings SettingsFromEnvironment();
StandInFault FaultFromEnvironment();

}  // namespace libacc::stand_in

#endif  // TESTS_STAND_IN_MODEL_ENVIRONMENT_H_
