#include "runtime/check/checker.h"

namespace libacc {

void StartChecker(const Settings& /*settings*/) {}

}  // namespace libacc
