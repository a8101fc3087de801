// Arguments that many entry points share. A bad one ends the program.

#ifndef RUNTIME_FORTRAN_DECODE_H_
#define RUNTIME_FORTRAN_DECODE_H_

#include "absl/strings/str_cat.h"
#include "runtime/fortran/argument.h"
#include "runtime/process/error.h"

namespace libacc {

inline size_t ByteCount(int64_t bytes) {
  if (bytes < 0) {
    Fail(absl::InvalidArgumentError(
        absl::StrCat("the number of bytes is negative (", bytes,
                     "); sizes of 2 GiB and more need an 8-byte integer")));
  }
  return bytes;
}

// The start of a run of bytes whose length is passed apart.
inline void* StartOf(const CFI_cdesc_t* data) {
  const auto argument = FortranArgument::FromC(data);
  if (!argument.lacks_element_size()) OrFail(argument.CheckContiguous());
  return argument.data();
}

}  // namespace libacc

#endif  // RUNTIME_FORTRAN_DECODE_H_
