#ifndef RUNTIME_DATA_READ_ONLY_H_
#define RUNTIME_DATA_READ_ONLY_H_

#include "runtime/base/address.h"

namespace libacc {

// Whether the address lies among the constants of the program or a library.
// GCC copies a `const` table both ways, and writing it back would fault.
bool IsReadOnly(HostAddress address);

}  // namespace libacc

#endif  // RUNTIME_DATA_READ_ONLY_H_
