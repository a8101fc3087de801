// An executable or library that was built without device code registers no
// image, and says nothing when it comes or goes. The emulated device runs its
// kernels and keeps its globals all the same, so it has to look for itself.

#ifndef RUNTIME_PROCESS_HOST_ONLY_OBJECTS_H_
#define RUNTIME_PROCESS_HOST_ONLY_OBJECTS_H_

namespace libacc {

// Gives an image to each that has been loaded since the last call, until it is
// unloaded. The caller holds no lock. An error ends the process.
void AdoptHostOnlyObjects();

}  // namespace libacc

#endif  // RUNTIME_PROCESS_HOST_ONLY_OBJECTS_H_
