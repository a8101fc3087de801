// GCC keeps a struct of 16 bytes in two 64-bit registers. It writes the move of
// a double to or from one as a conversion, which the driver refuses.

#ifndef RUNTIME_PTX_MOVES_H_
#define RUNTIME_PTX_MOVES_H_

#include <string>
#include <string_view>

namespace libacc::ptx {

// Turns those back into moves. A real conversion names its rounding, and stays.
std::string MendMoves(std::string_view object);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_MOVES_H_
