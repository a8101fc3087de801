// Mends what GCC writes out for the GPU's compiler.
//
// GCC first lowers device code by the host's conventions. Some of those make
// the nvptx back end crash, or give code that does not link or load.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_OFFLOAD_STREAM_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_OFFLOAD_STREAM_H_

namespace libacc::plugin {

void RegisterOffloadStream(const char* plugin_name);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_OFFLOAD_STREAM_H_
