// Data directives as GCC 12's C compiler passes them.

#ifndef TESTS_MODEL_GCC_ENTRIES_H_
#define TESTS_MODEL_GCC_ENTRIES_H_

#include <cstdint>

#include "tests/model/program.h"

namespace libacc::model {

// False if GCC would refuse the directive, or emit the entries of another.
bool CanBeWritten(const Operation& operation);

void CallAsGcc(const Operation& operation, uint8_t* arena);

}  // namespace libacc::model

#endif  // TESTS_MODEL_GCC_ENTRIES_H_
