#ifndef RUNTIME_SHAPE_RUNS_H_
#define RUNTIME_SHAPE_RUNS_H_

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "runtime/shape/shape.h"

namespace libacc {

using RunVisitor = absl::FunctionRef<void(ptrdiff_t to_offset,
                                          ptrdiff_t from_offset, size_t bytes)>;

// Visits the runs of a measured shape that are contiguous on both sides. The
// offsets are from the first element. For a section of an array they ascend at
// the destination.
void ForEachRun(const Shape& shape, RunVisitor visit);

}  // namespace libacc

#endif  // RUNTIME_SHAPE_RUNS_H_
