// What the operating system knows about the program's addresses.

#ifndef RUNTIME_DATA_HOST_MEMORY_H_
#define RUNTIME_DATA_HOST_MEMORY_H_

#include <cstddef>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "runtime/base/address.h"
#include "runtime/clause/clause.h"
#include "runtime/data/environment.h"

namespace libacc {

inline constexpr size_t kPageBytes = 4096;  // The unit of memory protection.

// Whether the address lies among the constants of the program or a library.
// A `const` table may be copied both ways, and writing it back would fault.
bool IsReadOnly(HostAddress address);

// False if the range has a hole, or an end that can't be read. It takes two
// system calls, and is true if the system refuses them.
bool IsReadable(HostRange range);
// Where the range stops being so; its end if it never does.
HostAddress EndOfReadable(HostRange range);

// Copies bytes that may lie past the end of the program's object, which reaches
// at least up to `object_end`. Those that can't be read are left as they are.
void ReadPastObject(HostAddress from, HostAddress object_end,
                    absl::Span<std::byte> to);

// For a clause whose data is absent.
absl::Status RefuseDeviceMemory(const DeviceServices& services,
                                const DataClause& clause);
// The same, and also refuses memory that the clause would have to copy but
// can't.
absl::Status CheckHostData(const DeviceServices& services,
                           const DataClause& clause);

}  // namespace libacc

#endif  // RUNTIME_DATA_HOST_MEMORY_H_
