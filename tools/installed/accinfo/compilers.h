#ifndef TOOLS_INSTALLED_ACCINFO_COMPILERS_H_
#define TOOLS_INSTALLED_ACCINFO_COMPILERS_H_

namespace libacc {

// Prints, for each wrapper beside this program, which GCC it runs and whether
// libacc's plugin fits that. It builds nothing.
void PrintCompilers();

}  // namespace libacc

#endif  // TOOLS_INSTALLED_ACCINFO_COMPILERS_H_
