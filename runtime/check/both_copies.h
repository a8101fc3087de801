// Reads both copies of the program's data, without events and a piece at a
// time. Reading the device first completes the work on all its queues.

#ifndef RUNTIME_CHECK_BOTH_COPIES_H_
#define RUNTIME_CHECK_BOTH_COPIES_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "runtime/base/address.h"
#include "runtime/copy/copier.h"

namespace libacc {

// These return false, or nothing, if the memory cannot be read: the program may
// have freed it, or a kernel may have faulted.

bool ReadHost(HostRange range,
              absl::FunctionRef<void(HostAddress, std::string_view)> visit);
bool ReadBoth(Copier& copier, HostRange range, DeviceAddress device,
              absl::FunctionRef<void(HostAddress, std::string_view host,
                                     std::string_view device)>
                  visit);

std::optional<uintptr_t> ReadWord(Copier& copier, DeviceAddress address);

std::optional<uint64_t> Fingerprint(HostRange range);
std::optional<uint64_t> Fingerprint(Copier& copier, DeviceRange range);

// False also if that cannot be told.
bool CopiesDiffer(Copier& copier, HostRange range, DeviceAddress device);

}  // namespace libacc

#endif  // RUNTIME_CHECK_BOTH_COPIES_H_
