// gfortran refuses to nest OpenACC and OpenMP constructs in each other. So in a
// procedure with both, each of OpenACC's is written as an OpenMP construct of
// the same shape, which the plugin turns back. marker.h has the spellings.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_OPENMP_DISGUISE_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_OPENMP_DISGUISE_H_

#include <string>
#include <vector>

#include "tools/installed/compiler/source/directive.h"

namespace libacc::source {

// The statements that stand for RemainderForGcc(directive). A combined
// construct needs an end, which it has not in OpenACC.
std::vector<std::string> DisguiseAsOpenMp(const Directive& directive);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_OPENMP_DISGUISE_H_
