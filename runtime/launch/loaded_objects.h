// What the executable and its libraries reveal about their OpenACC code when
// they register no image, or have yet to.

#ifndef RUNTIME_LAUNCH_LOADED_OBJECTS_H_
#define RUNTIME_LAUNCH_LOADED_OBJECTS_H_

#include "runtime/device/module.h"

namespace libacc {

// Whether the program has compute constructs, and none has device code.
bool HasOnlyHostKernels();

// An image of the `declare` globals of such objects. A compiler that was itself
// built without offloading lists none.
Image FindHostOnlyGlobals();

// The code of each constructor of the executable or library that holds the
// address. Unlike dladdr, this does not wait for a dlopen on another thread.
absl::Span<const uint8_t* const> ConstructorsAround(HostAddress address);

// Appends the variables of a table of (address, size) pairs.
void DecodeVariables(absl::Span<const uintptr_t> table, Image& image);

}  // namespace libacc

#endif  // RUNTIME_LAUNCH_LOADED_OBJECTS_H_
