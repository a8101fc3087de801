// An executable or library that was built without device code registers no
// image, and says nothing when it comes or goes. The emulated device runs its
// kernels and keeps its globals all the same, so it has to look for itself.
//
// Each such object gets an image until it is unloaded. The caller holds no
// lock, and an error ends the process.

#ifndef RUNTIME_PROCESS_HOST_ONLY_OBJECTS_H_
#define RUNTIME_PROCESS_HOST_ONLY_OBJECTS_H_

namespace libacc {

// For all that are loaded, when a device starts.
void AdoptHostOnlyObjects();

// For the one that has made the current call. Of those that came later, only it
// is sure not to be unloaded meanwhile.
void AdoptHostOnlyCaller();

}  // namespace libacc

#endif  // RUNTIME_PROCESS_HOST_ONLY_OBJECTS_H_
