#ifndef TESTS_STAND_IN_PTX_DECODER_H_
#define TESTS_STAND_IN_PTX_DECODER_H_

#include "absl/status/status.h"
#include "tests/stand_in/ptx/object.h"
#include "tests/stand_in/ptx/program.h"

namespace libacc::stand_in::ptx {

// Turns the body of `function` into its code, unless that has been done. The
// error names the first instruction that the interpreter cannot run.
absl::Status Decode(Program& program, Function& function);

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_DECODER_H_
