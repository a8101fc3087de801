#ifndef TESTS_STAND_IN_MODEL_COMPLAIN_H_
#define TESTS_STAND_IN_MODEL_COMPLAIN_H_

#include <cstdio>
#include <string_view>

namespace libacc::stand_in {

// Says on stderr what a bare CUresult cannot, such as the address at fault.
inline void Complain(std::string_view message) {
  std::fprintf(stderr, "stand-in driver: %.*s\n",
               static_cast<int>(message.size()), message.data());
}

}  // namespace libacc::stand_in

#endif  // TESTS_STAND_IN_MODEL_COMPLAIN_H_
