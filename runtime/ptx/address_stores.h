// Whether a function may put an address where the host can come to read it.

#ifndef RUNTIME_PTX_ADDRESS_STORES_H_
#define RUNTIME_PTX_ADDRESS_STORES_H_

#include "absl/types/span.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {

// PTX has no pointer type. So this counts each store, outside the function's
// frame and shared memory, of a 64-bit integer that is an address or comes from
// elsewhere in memory, give or take an offset. Callees are not followed.
bool MayStoreAddress(absl::Span<const Statement> body);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_ADDRESS_STORES_H_
