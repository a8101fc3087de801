// A pointer that no clause names arrives as 8 bytes, like any scalar. It is
// told by its value, which leads into present data; and by the kernel's code,
// since an integer may hold the same value.

#ifndef RUNTIME_GCC_UNTYPED_POINTERS_H_
#define RUNTIME_GCC_UNTYPED_POINTERS_H_

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "runtime/clause/compute.h"
#include "runtime/data/environment.h"
#include "runtime/ptx/argument_uses.h"

namespace libacc::gcc {

using Translations = absl::InlinedVector<Translation, 4>;
// Null for a kernel that has only host code. The first call is slow.
using UsesOfKernel = absl::FunctionRef<const ptx::ArgumentUses*()>;

// Adds a translation for each such pointer. Ends the process if the result
// would depend on whether a scalar is a pointer, and the code does not tell.
void FindUntypedPointers(const DataEnvironment& environment,
                         const ComputeConstruct& construct, UsesOfKernel uses,
                         Translations& translations);

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_UNTYPED_POINTERS_H_
