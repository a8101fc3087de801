// init, shutdown and set (2.14), which do what their routines do.

#ifndef RUNTIME_FACTS_DEVICE_DIRECTIVES_H_
#define RUNTIME_FACTS_DEVICE_DIRECTIVES_H_

#include "runtime/facts/decoder.h"

namespace libacc::facts {

void Init(const Options& options);
void Shutdown(const Options& options);
void Set(const Options& options);

}  // namespace libacc::facts

#endif  // RUNTIME_FACTS_DEVICE_DIRECTIVES_H_
