#ifndef RUNTIME_LAUNCH_LAUNCH_H_
#define RUNTIME_LAUNCH_LAUNCH_H_

#include "absl/status/status.h"
#include "runtime/clause/compute.h"
#include "runtime/data/environment.h"
#include "runtime/device/module.h"
#include "runtime/launch/program.h"

namespace libacc {

// Runs a compute construct: its entry, its kernel and its exit.
absl::Status Compute(DataEnvironment& environment, Program& program,
                     HostFunction function, Geometry requested,
                     const ComputeConstruct& construct);

}  // namespace libacc

#endif  // RUNTIME_LAUNCH_LAUNCH_H_
