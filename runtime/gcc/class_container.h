// Recognises gfortran's polymorphic scalars among a program's bytes.

#ifndef RUNTIME_GCC_CLASS_CONTAINER_H_
#define RUNTIME_GCC_CLASS_CONTAINER_H_

#include <cstddef>

#include "runtime/base/address.h"

namespace libacc::gcc {

// The address of the object, and that of its type's table.
constexpr size_t kClassContainerBytes = 2 * sizeof(void*);

// Empty unless the bytes are such a container, and it has an object.
HostRange ObjectOf(HostRange bytes);

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_CLASS_CONTAINER_H_
