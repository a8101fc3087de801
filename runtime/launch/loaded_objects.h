// What the executable and its libraries reveal about their OpenACC code when
// they register no image, or have yet to.

#ifndef RUNTIME_LAUNCH_LOADED_OBJECTS_H_
#define RUNTIME_LAUNCH_LOADED_OBJECTS_H_

#include <link.h>

#include <optional>
#include <vector>

#include "runtime/device/module.h"

namespace libacc {

// Whether the program has compute constructs, and none has device code.
bool HasOnlyHostKernels();

// One that has compute constructs or `declare` globals, and no device code.
struct HostOnlyObject {
  const void* key = nullptr;  // Tells it from the others while it is loaded.
  // Only the globals. A compiler that was itself built without offloading lists
  // none.
  Image image;
  // Of a library: one of these is its __dso_handle, which has no exported name
  // but is a word that points at itself.
  std::vector<void*> handles;
};
// Nothing for any other object, or while another thread's dlopen relocates it.
std::optional<HostOnlyObject> ReadHostOnlyObject(const dl_phdr_info& object);

// The code of each constructor of the executable or library that holds the
// address. Unlike dladdr, this does not wait for a dlopen on another thread.
absl::Span<const uint8_t* const> ConstructorsAround(HostAddress address);

// Appends the variables of a table of (address, size) pairs.
void DecodeVariables(absl::Span<const uintptr_t> table, Image& image);

}  // namespace libacc

#endif  // RUNTIME_LAUNCH_LOADED_OBJECTS_H_
