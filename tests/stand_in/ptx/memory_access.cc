// Loads, stores, atomics, fences and address conversions.
//
// Device threads take turns on one host thread, so they are sequentially
// consistent among themselves. Strong accesses are atomic for the sake of
// other host threads, which may be polling pinned memory.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "absl/strings/str_cat.h"
#include "tests/stand_in/ptx/operations.h"

namespace libacc::stand_in::ptx {
namespace {

// The `mode` of an access: these flags, above the bits that the address's
// alignment requires to be zero. The address is operand `a`, and is generic.
constexpr uint32_t kAlignmentBits = 0xff;
constexpr uint32_t kStrong = 1 << 8;
constexpr uint32_t kGlobalOnly = 1 << 9;
constexpr uint32_t kWrites = 1 << 10;

uint64_t WindowOf(std::optional<Space> space) {
  if (space == Space::kShared) return kSharedWindow;
  if (space == Space::kLocal) return kLocalWindow;
  return space == Space::kParam ? kParamWindow : 0;
}

bool IsAllowed(uint64_t address, uint32_t mode) {
  if (address - kSharedWindow >= kCodeWindow - kSharedWindow) return true;
  return (mode & kGlobalOnly) == 0 &&
         (address < kParamWindow || (mode & kWrites) == 0);
}

[[gnu::noinline]] void Reject(Thread& thread, CUresult code,
                              std::string_view what, uint64_t address) {
  thread.Fault(code, absl::StrCat(what, " at 0x", absl::Hex(address)));
}

// Null after a fault.
template <typename T>
T* Target(const Instruction& instruction, Thread& thread) {
  const auto address = thread.Get<uint64_t>(instruction.a);
  if ((address & instruction.mode & kAlignmentBits) != 0) {
    Reject(thread, CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned access", address);
    return nullptr;
  }
  if (!IsAllowed(address, instruction.mode)) {
    Reject(thread, CUDA_ERROR_ILLEGAL_ADDRESS, "access in the wrong space",
           address);
    return nullptr;
  }
  return reinterpret_cast<T*>(thread.Reach(address, sizeof(T)));
}

template <typename T>
void Load(const Instruction& instruction, Thread& thread) {
  T* target = Target<T>(instruction, thread);
  if (target == nullptr) return;
  T value{};
  if ((instruction.mode & kStrong) != 0) {
    value = std::atomic_ref(*target).load();
  } else {
    std::memcpy(&value, target, sizeof(T));
  }
  thread.Set(instruction.result, value);
}

template <typename T>
void Store(const Instruction& instruction, Thread& thread) {
  T* target = Target<T>(instruction, thread);
  if (target == nullptr) return;
  const T value = thread.Get<T>(instruction.b);
  if ((instruction.mode & kStrong) != 0) {
    std::atomic_ref(*target).store(value);
  } else {
    std::memcpy(target, &value, sizeof(T));
  }
}

// F gives the new value from the old one and two operands.
template <typename T, typename F>
void Update(const Instruction& instruction, Thread& thread) {
  T* target = Target<T>(instruction, thread);
  if (target == nullptr) return;
  const T b = thread.Get<T>(instruction.b);
  const T c = thread.Get<T>(instruction.c);
  const std::atomic_ref cell(*target);
  T old = cell.load();
  while (!cell.compare_exchange_weak(old, static_cast<T>(F{}(old, b, c)))) {
  }
  thread.Set(instruction.result, old);
}

void CopyAddress(const Instruction& instruction, Thread& thread) {
  thread.Set(instruction.result, thread.Get<uint64_t>(instruction.a));
}

void CopyNarrowAddress(const Instruction& instruction, Thread& thread) {
  thread.Set(instruction.result,
             thread.Get<uint32_t>(instruction.a) + instruction.b.constant);
}

// Takes ordering and scope. Returns whether the access is a strong one.
bool TakeOrdering(Statement& s) {
  const bool ordered =
      s.TakeOneOf({"relaxed", "acquire", "release", "acq_rel"}).has_value();
  if (ordered) s.Require(60, 70);
  if (s.TakeOneOf({"cta", "gpu", "sys"})) s.Require(50, 60);
  return s.Take("volatile") || ordered;
}

// An access with only its address and mode filled in.
Instruction TakeAddress(Statement& s, size_t index, uint32_t bytes) {
  if (s.argument(index).kind != Argument::Kind::kAddress) {
    s.Refuse("no address");
  }
  const Value value = s.value(index);
  const std::optional<Space> named = s.TakeSpace();
  const bool is_variable = value.space && value.space != Space::kRegister;
  const uint64_t window = WindowOf(is_variable ? value.space : named);

  Instruction access = {.a = value.operand, .mode = bytes - 1};
  if (value.space == Space::kRegister && value.bytes == 4) {
    access.a = {s.NewRegister()};
    s.Emit({CopyNarrowAddress, access.a.reg, value.operand, {0, window}});
  } else {
    access.a.constant += window;
  }
  if (named == Space::kGlobal || named == Space::kConst) {
    access.mode |= kGlobalOnly;
  }
  if (TakeOrdering(s)) access.mode |= kStrong;
  if (s.opcode() != "ld") access.mode |= kWrites;
  return access;
}

// A vector becomes one access for each element.
void DecodeLoadOrStore(Statement& s) {
  const bool load = s.opcode() == "ld";
  s.TakeOneOf({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  if (s.Take("nc")) s.Require(31, 32);
  const uint32_t lanes = s.Take("v4") ? 4 : s.Take("v2") ? 2 : 1;
  const Type type = s.TakeType();
  Instruction access = TakeAddress(s, load ? 1 : 0, lanes * SizeOf(type));
  access.run = Numbers::With(type, [&]<typename T>(T) -> Handler {
    return load ? Load<T> : Store<T>;
  });
  if (load && lanes > 1) {
    // The first element may overwrite the register that holds the address.
    const uint32_t copy = s.NewRegister();
    s.Emit({CopyAddress, copy, access.a});
    access.a = {copy};
  }
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    if (load) {
      access.result = s.Result(0, lane);
    } else {
      access.b = s.Source(1, type, lane);
    }
    s.Emit(access);
    access.a.constant += SizeOf(type);
    access.mode &= ~kAlignmentBits;
  }
}

template <typename Family, typename F>
Handler Atomic(Type type, F /*f*/) {
  return Family::With(type,
                      []<typename T>(T) -> Handler { return Update<T, F>; });
}

Handler TakeAtomicOperation(Statement& s, Type type) {
  if (IsFloat(type)) {
    if (type == Type::kF64) s.Require(50, 60);
    if (!s.Take("add")) return nullptr;
    return Atomic<Floats>(type, [](auto a, auto b, auto) { return a + b; });
  }
  const auto with = [&](auto f) { return Atomic<Integers>(type, f); };
  using Word = uint64_t;
  if (s.Take("add")) return with([](Word a, Word b, Word) { return a + b; });
  if (s.Take("and")) return with([](Word a, Word b, Word) { return a & b; });
  if (s.Take("or")) return with([](Word a, Word b, Word) { return a | b; });
  if (s.Take("xor")) return with([](Word a, Word b, Word) { return a ^ b; });
  if (s.Take("exch")) return with([](Word, Word b, Word) { return b; });
  if (s.Take("cas")) {
    return with([](Word a, Word b, Word c) { return a == b ? c : a; });
  }
  if (s.Take("inc")) {
    return with([](Word a, Word b, Word) { return a >= b ? 0 : a + 1; });
  }
  if (s.Take("dec")) {
    return with(
        [](Word a, Word b, Word) { return a == 0 || a > b ? b : a - 1; });
  }
  if (s.Take("min")) {
    return with([](auto a, auto b, auto) { return std::min(a, b); });
  }
  if (s.Take("max")) {
    return with([](auto a, auto b, auto) { return std::max(a, b); });
  }
  return nullptr;
}

// "red" is "atom" without a result.
void DecodeAtomic(Statement& s) {
  const size_t address = s.opcode() == "atom" ? 1 : 0;
  const Type type = s.TakeType();
  Instruction access = TakeAddress(s, address, SizeOf(type));
  access.run = TakeAtomicOperation(s, type);
  if (address == 1) access.result = s.Result();
  access.b = s.Source(address + 1, type);
  if (s.size() > address + 2) access.c = s.Source(address + 2, type);
  s.Emit(access);
}

void DecodeAddressConversion(Statement& s) {
  const bool from_generic = s.Take("to");
  const std::optional<Space> space = s.TakeSpace();
  if (space == Space::kParam) s.Require(77, 70);
  if (!space || s.TakeType() != Type::kU64) s.Refuse("no space, or not .u64");
  Operand address = s.Source(1, Type::kU64);
  address.constant += from_generic ? -WindowOf(space) : WindowOf(space);
  s.Emit({CopyAddress, s.Result(), address});
}

void TestSpace(const Instruction& instruction, Thread& thread) {
  const auto address = thread.Get<uint64_t>(instruction.a);
  const bool windowed = address - kSharedWindow < kCodeWindow - kSharedWindow;
  const uint64_t window = windowed ? address / kWindowBytes * kWindowBytes : 0;
  thread.Set(instruction.result, window == instruction.b.constant);
}

}  // namespace

bool DecodeMemoryAccess(Statement& s) {
  const std::string_view op = s.opcode();
  if (op == "ld" || op == "st") {
    DecodeLoadOrStore(s);
  } else if (op == "atom" || op == "red") {
    DecodeAtomic(s);
  } else if (op == "cvta") {
    DecodeAddressConversion(s);
  } else if (op == "isspacep") {
    s.Emit({TestSpace,
            s.Result(),
            s.Source(1, Type::kU64),
            {.constant = WindowOf(s.TakeSpace())}});
  } else if (op == "membar") {
    s.TakeOneOf({"cta", "gl", "sys"});
  } else if (op == "fence") {
    s.Require(60, 70);
    s.Take("sc");
    TakeOrdering(s);
  } else {
    return false;
  }
  return true;
}

}  // namespace libacc::stand_in::ptx
