// gfortran copies an array for a CONTIGUOUS dummy argument unless the source
// text shows that it has no gaps. The copy is not present, and has the host's
// values. NVIDIA's compiler looks at the strides first, and programs rely on
// that.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_CONTIGUOUS_ARGUMENTS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_CONTIGUOUS_ARGUMENTS_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// Makes each such call in the host's code pass the array itself if it has no
// gaps.
void PassContiguousArraysInPlace(tree* code);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_CONTIGUOUS_ARGUMENTS_H_
