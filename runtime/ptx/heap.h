#ifndef RUNTIME_PTX_HEAP_H_
#define RUNTIME_PTX_HEAP_H_

#include <string_view>

#include "absl/types/span.h"

namespace libacc::ptx {

// Whether the program's own code allocates on the device, as gfortran does for
// the automatic arrays and temporaries of a routine. That code is in the
// objects that have kernels. The libraries beside them nearly always mention
// malloc.
bool UsesHeap(absl::Span<const std::string_view> objects);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_HEAP_H_
