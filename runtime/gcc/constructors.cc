#include "runtime/gcc/constructors.h"

#include <cstring>
#include <initializer_list>

#include "runtime/launch/loaded_objects.h"

namespace libacc::gcc {
namespace {

// Steps through x86-64 machine code for as long as it is the expected one.
class CodeReader {
 public:
  explicit CodeReader(const uint8_t* code) : next_(code) {}

  bool matches() const { return matches_; }

  void Expect(std::initializer_list<uint8_t> bytes) {
    for (const uint8_t byte : bytes) matches_ = matches_ && *next_++ == byte;
  }
  // The 32-bit operand that ends an instruction.
  int32_t Operand(std::initializer_list<uint8_t> opcode) {
    Expect(opcode);
    int32_t operand = 0;
    if (!matches_) return operand;
    std::memcpy(&operand, next_, sizeof operand);
    next_ += sizeof operand;
    return operand;
  }
  // The same, where it is relative to the next instruction.
  const void* Address(std::initializer_list<uint8_t> opcode) {
    const int32_t distance = Operand(opcode);
    return next_ + distance;
  }

 private:
  const uint8_t* next_;
  bool matches_ = true;
};

}  // namespace

std::optional<Registration> ReadConstructor(const uint8_t* code) {
  constexpr uint8_t kFirstByteOfEndbr64 = 0xf3;
  CodeReader reader(code);
  if (*code == kFirstByteOfEndbr64) reader.Expect({0xf3, 0x0f, 0x1e, 0xfa});
  reader.Expect({0x55, 0x48, 0x89, 0xe5});  // push %rbp; mov %rsp, %rbp

  Registration found = {};
  found.target_table = reader.Address({0x48, 0x8d, 0x05});  // lea _, %rax
  reader.Expect({0x48, 0x89, 0xc1});                        // mov %rax, %rcx
  found.target_type = reader.Operand({0xba});               // mov _, %edx
  found.host_table = reader.Address({0x48, 0x8d, 0x05});    // lea _, %rax
  reader.Expect({0x48, 0x89, 0xc6});                        // mov %rax, %rsi
  found.version = reader.Operand({0xbf});                   // mov _, %edi
  reader.Operand({0xe8});                                   // call _
  reader.Expect({0x90, 0x5d, 0xc3});  // nop; pop %rbp; ret
  if (!reader.matches()) return std::nullopt;
  return found;
}

std::optional<Registration> FindRegistration(const void* address) {
  const auto constructors = ConstructorsAround(HostAddress(address));
  for (auto it = constructors.rbegin(); it != constructors.rend(); ++it) {
    if (const auto found = ReadConstructor(*it)) return found;
  }
  return std::nullopt;
}

}  // namespace libacc::gcc
