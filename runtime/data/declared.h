// `declare` globals: present from the loading of their image to its unloading.

#ifndef RUNTIME_DATA_DECLARED_H_
#define RUNTIME_DATA_DECLARED_H_

#include "absl/status/status.h"
#include "runtime/data/environment.h"
#include "runtime/device/module.h"

namespace libacc {

// `device` is the module's own variable, or for a link its pointer to it.
absl::Status Declare(DataEnvironment& environment,
                     const Image::Variable& variable, DeviceAddress device);
absl::Status Undeclare(DataEnvironment& environment,
                       const Image::Variable& variable, DeviceAddress device);

}  // namespace libacc

#endif  // RUNTIME_DATA_DECLARED_H_
