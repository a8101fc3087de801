// Spends less time and memory on the host's version of each kernel.
//
// It runs only on the emulated device and as the fallback. Yet at -O2 it takes
// most of the compilation, and more with the loops that the plugin shapes for a
// GPU. So once GCC has written the kernels out for the GPU's compiler, the
// host's get the passes of -O1.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_HOST_COPIES_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_HOST_COPIES_H_

namespace libacc::plugin {

void RegisterHostCopies(const char* plugin_name);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_HOST_COPIES_H_
