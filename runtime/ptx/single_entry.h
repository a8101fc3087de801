// Gives each loop one entry. GCC's jump threading, or a `goto`, can give it
// more.
//
//       @%p bra B;                 mov %entry,1; @%p bra HEAD;
//   A:  ...                        mov %entry,0;
//   B:  ...                  HEAD: if (%entry == 1) bra B;
//       @%q bra A;           A:    ...; mov %entry,1; bra HEAD;
//                            B:    ...; mov %entry,0; @%q bra HEAD;

#ifndef RUNTIME_PTX_SINGLE_ENTRY_H_
#define RUNTIME_PTX_SINGLE_ENTRY_H_

#include <optional>
#include <string>
#include <string_view>

namespace libacc::ptx {

// Takes a function's body. Nothing if it needs no change, or is not understood.
std::optional<std::string> GiveLoopsOneEntry(std::string_view body);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_SINGLE_ENTRY_H_
