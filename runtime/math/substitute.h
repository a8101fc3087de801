// Puts libacc's mathematical functions in the place of newlib's, in the PTX
// objects of an image. docs/math.md says what that changes.

#ifndef RUNTIME_MATH_SUBSTITUTE_H_
#define RUNTIME_MATH_SUBSTITUTE_H_

#include <string>
#include <vector>

namespace libacc::math {

// Where an object imports such a function, its calls are expanded in place, and
// any other use gets a local definition. The objects that were linked only for
// those imports are left out. The first object is the program's own, and stays.
std::vector<std::string> Substitute(const std::vector<std::string>& objects);

}  // namespace libacc::math

#endif  // RUNTIME_MATH_SUBSTITUTE_H_
