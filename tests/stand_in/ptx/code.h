// A function as the interpreter runs it.

#ifndef TESTS_STAND_IN_PTX_CODE_H_
#define TESTS_STAND_IN_PTX_CODE_H_

#include <cstdint>
#include <deque>
#include <vector>

namespace libacc::stand_in::ptx {

// Each state space but the global one appears in a window of the generic
// address space. The windows lie above all device memory.
inline constexpr uint64_t kWindowBytes = uint64_t{1} << 32;
inline constexpr uint64_t kSharedWindow = 0x4f80'0000'0000;
inline constexpr uint64_t kLocalWindow = kSharedWindow + kWindowBytes;
inline constexpr uint64_t kParamWindow = kLocalWindow + kWindowBytes;
inline constexpr uint64_t kCodeWindow = kParamWindow + kWindowBytes;
// Where a launch's dynamic shared memory begins in the shared space.
inline constexpr uint64_t kDynamicShared = uint64_t{1} << 23;

// A call frame is an array of 64-bit registers, which begins with these.
inline constexpr uint32_t kZeroRegister = 0;
inline constexpr uint32_t kFrameRegister = 1;  // The frame's local address.
inline constexpr uint32_t kDiscardRegister = 2;
inline constexpr uint32_t kFixedRegisters = 3;

// A register plus a constant. This one form covers registers, immediates,
// addresses and, since only its lowest bit counts, a negated predicate.
struct Operand {
  uint32_t reg = kZeroRegister;
  uint64_t constant = 0;
};

// Where a parameter lies: in a frame's local memory, among a kernel's
// parameters, or in the register numbered `offset`.
struct Slot {
  uint64_t offset = 0;
  uint64_t bytes = 0;
  bool in_register = false;
};

struct CallSite {
  std::vector<Slot> results;
  std::vector<Slot> arguments;
};

class Thread;
struct Instruction;
using Handler = void (*)(const Instruction&, Thread&);

struct Instruction {
  Handler run = nullptr;
  uint32_t result = kDiscardRegister;
  Operand a;
  Operand b;
  Operand c;
  Operand d;
  uint32_t mode = 0;  // The handler's own.
  uint32_t second_result = kDiscardRegister;
  const CallSite* call = nullptr;
  Operand guard = {.constant = 1};
  int line = 0;
};

struct Code {
  std::vector<Instruction> instructions;
  std::deque<CallSite> calls;
  uint32_t registers = kFixedRegisters;
  uint64_t local_bytes = 0;
};

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_CODE_H_
