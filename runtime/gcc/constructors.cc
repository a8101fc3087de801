#include "runtime/gcc/constructors.h"

#include <array>
#include <cstring>
#include <initializer_list>

#include "runtime/launch/loaded_objects.h"

namespace libacc::gcc {
namespace {

// In x86-64's numbering.
enum Register { kRcx = 1, kRdx = 2, kRsi = 6, kRdi = 7, kRegisterCount = 8 };
using Registers = std::array<uintptr_t, kRegisterCount>;

// Moves past the bytes if they come next.
bool Take(const uint8_t*& code, std::initializer_list<uint8_t> bytes) {
  const uint8_t* next = code;
  for (const uint8_t byte : bytes) {
    if (*next++ != byte) return false;
  }
  code = next;
  return true;
}

int32_t TakeOperand(const uint8_t*& code) {
  int32_t operand = 0;
  std::memcpy(&operand, code, sizeof operand);
  code += sizeof operand;
  return operand;
}

// Carries out the next instruction if it only sets one of the registers. Their
// order differs between releases, and so does a PIE's from other code's.
bool Step(const uint8_t*& code, Registers& registers) {
  for (uint8_t to = 0; to < kRegisterCount; ++to) {
    if (Take(code, {static_cast<uint8_t>(0xb8 | to)})) {  // mov $_, to
      registers[to] = static_cast<uint32_t>(TakeOperand(code));
      return true;
    }
    if (Take(code, {0x48, 0x8d, static_cast<uint8_t>(to << 3 | 5)})) {
      const int32_t distance = TakeOperand(code);  // lea _(%rip), to
      registers[to] = reinterpret_cast<uintptr_t>(code) + distance;
      return true;
    }
    for (uint8_t from = 0; from < kRegisterCount; ++from) {
      const auto both = static_cast<uint8_t>(0xc0 | from << 3 | to);
      if (Take(code, {0x48, 0x89, both})) {  // mov from, to
        registers[to] = registers[from];
        return true;
      }
    }
  }
  return false;
}

}  // namespace

std::optional<Registration> ReadConstructor(const uint8_t* code) {
  Take(code, {0xf3, 0x0f, 0x1e, 0xfa});                  // endbr64
  if (!Take(code, {0x55, 0x48, 0x89, 0xe5})) return {};  // Sets up the frame.
  Registers registers = {};
  while (Step(code, registers)) {
  }
  if (!Take(code, {0xe8})) return {};  // call _
  TakeOperand(code);
  if (!Take(code, {0x90, 0x5d, 0xc3})) return {};  // nop; pop %rbp; ret
  for (const Register argument : {kRdi, kRsi, kRdx, kRcx}) {
    if (registers[argument] == 0) return {};
  }
  return Registration{static_cast<unsigned>(registers[kRdi]),
                      HostAddress(registers[kRsi]).pointer(),
                      static_cast<int>(registers[kRdx]),
                      HostAddress(registers[kRcx]).pointer()};
}

std::optional<Registration> FindRegistration(const void* address) {
  const auto constructors = ConstructorsAround(HostAddress(address));
  for (auto it = constructors.rbegin(); it != constructors.rend(); ++it) {
    const std::optional<Registration> found = ReadConstructor(*it);
    if (found.has_value() && found->target_type == kNvidiaTarget) return found;
  }
  return std::nullopt;
}

}  // namespace libacc::gcc
