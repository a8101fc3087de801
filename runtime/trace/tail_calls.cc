#include "runtime/trace/tail_calls.h"

#include <cstring>
#include <optional>
#include <string_view>

namespace libacc {
namespace {

// Each of these is followed by 32 bits that count from the instruction's end.
constexpr std::string_view kCall = "\xe8";
constexpr std::string_view kJump = "\xe9";
constexpr std::string_view kCallThroughSlot = "\xff\x15";
constexpr std::string_view kJumpThroughSlot = "\xff\x25";
// The stubs of the procedure linkage table, as linkers write them: with or
// without endbr64 and a bnd prefix.
constexpr std::string_view kStubs[] = {kJumpThroughSlot,
                                       "\xf3\x0f\x1e\xfa\xff\x25",
                                       "\xf3\x0f\x1e\xfa\xf2\xff\x25"};

struct Instruction {
  HostAddress end;
  HostAddress operand;
};

constexpr size_t Length(std::string_view opcode) {
  return opcode.size() + sizeof(int32_t);
}

class Code {
 public:
  explicit Code(IsReadable is_readable) : is_readable_(is_readable) {}

  std::optional<Instruction> Decode(HostAddress at,
                                    std::string_view opcode) const {
    if (!is_readable_({at, Length(opcode)}) ||
        std::memcmp(at.pointer(), opcode.data(), opcode.size()) != 0) {
      return std::nullopt;
    }
    int32_t distance = 0;
    std::memcpy(&distance, (at + opcode.size()).pointer(), sizeof distance);
    const HostAddress end = at + Length(opcode);
    return Instruction{end, end + distance};
  }

  HostAddress ReadSlot(HostAddress slot) const {
    uintptr_t value = 0;
    if (is_readable_({slot, sizeof value})) {
      std::memcpy(&value, slot.pointer(), sizeof value);
    }
    return HostAddress(value);
  }

  // Where the stub at `address` leads; `address` if it is no stub.
  HostAddress SkipStub(HostAddress address) const {
    for (const std::string_view stub : kStubs) {
      if (const auto jump = Decode(address, stub)) {
        return ReadSlot(jump->operand);
      }
    }
    return address;
  }

 private:
  IsReadable is_readable_;
};

}  // namespace

HostAddress FindCallee(HostAddress return_address, IsReadable is_readable) {
  const Code code(is_readable);
  if (const auto call = code.Decode(return_address - Length(kCall), kCall)) {
    return code.SkipStub(call->operand);
  }
  const auto call =
      code.Decode(return_address - Length(kCallThroughSlot), kCallThroughSlot);
  return call ? code.ReadSlot(call->operand) : HostAddress();
}

// Trying every byte needs no disassembler. Bytes of another instruction that
// look like a jump will not lead to a stub.
std::vector<HostAddress> FindJumps(
    HostRange function, IsReadable is_readable,
    absl::FunctionRef<bool(HostAddress)> is_wanted) {
  const Code code(is_readable);
  std::vector<HostAddress> jumps;
  for (HostAddress at = function.begin; at < function.end(); at = at + 1) {
    if (const auto jump = code.Decode(at, kJump)) {
      if (is_wanted(code.SkipStub(jump->operand))) jumps.push_back(jump->end);
    } else if (const auto jump = code.Decode(at, kJumpThroughSlot)) {
      if (is_wanted(code.ReadSlot(jump->operand))) jumps.push_back(jump->end);
    }
  }
  return jumps;
}

}  // namespace libacc
