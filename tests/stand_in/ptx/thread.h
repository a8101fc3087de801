#ifndef TESTS_STAND_IN_PTX_THREAD_H_
#define TESTS_STAND_IN_PTX_THREAD_H_

#include <cuda.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tests/stand_in/ptx/code.h"
#include "tests/stand_in/ptx/launch.h"

namespace libacc::stand_in::ptx {

// One GPU thread: its registers, call stack and local memory.
//
// Threads are scheduled independently, as from sm_70 on. Each runs until it
// must wait for others, and its block then decides when it goes on.
class Thread {
 public:
  enum class State { kReady, kYielded, kAtWarpOperation, kAtBarrier, kExited };

  Thread(BlockState& block, uint32_t index) : block_(block), index_(index) {}

  // Begins the kernel, which has been decoded, from the top.
  void Start();
  // Runs a ready thread until it waits or exits, or its time slice ends.
  void Run();

  State state() const { return state_; }
  void set_state(State state) { state_ = state; }
  BlockState& block() const { return block_; }
  const Launch& launch() const { return block_.grid.launch; }
  uint32_t index() const { return index_; }  // In its block.
  uint32_t lane() const { return index_ % kWarpSize; }
  // The instruction that is running, or at which the thread waits.
  const Instruction& instruction() const { return next_[-1]; }

  // A register may hold more bits than its type has; they don't count.
  template <typename T>
  T Get(Operand operand) const {
    const uint64_t bits = registers_[operand.reg] + operand.constant;
    if constexpr (std::is_same_v<T, bool>) {
      return (bits & 1) != 0;
    } else if constexpr (std::is_same_v<T, float>) {
      return std::bit_cast<float>(static_cast<uint32_t>(bits));
    } else if constexpr (std::is_same_v<T, double>) {
      return std::bit_cast<double>(bits);
    } else {
      return static_cast<T>(bits);
    }
  }

  // Extends by T's sign, as a load into a wider register must.
  template <typename T>
  void Set(uint32_t reg, T value) {
    if constexpr (std::is_same_v<T, float>) {
      registers_[reg] = std::bit_cast<uint32_t>(value);
    } else if constexpr (std::is_same_v<T, double>) {
      registers_[reg] = std::bit_cast<uint64_t>(value);
    } else {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number.
      registers_[reg] = static_cast<uint64_t>(value);
    }
  }

  // The host memory behind a generic address. Faults and returns null if the
  // range is not inside one piece of memory.
  std::byte* Reach(uint64_t address, uint64_t bytes) {
    std::byte* host = block_.grid.RecentFor(address).Reach(address, bytes);
    return host != nullptr ? host : ReachSlowly(address, bytes);
  }

  void Jump(int64_t distance) { next_ += distance; }
  void Call(uint64_t address, const CallSite& site);
  void Return();
  // The bytes of an argument or result of the running function's call.
  std::byte* BytesOf(const Slot& slot) { return BytesOf(frames_.back(), slot); }

  // Ends the launch with `code`, and says why and where.
  void Fault(CUresult code, std::string_view reason);

 private:
  struct Frame {
    const Function* function;
    size_t first_register;
    uint64_t local_address;
    const Instruction* return_to;  // Just after the call.
  };

  void PushFrame(const Function& function);
  std::byte* BytesOf(const Frame& frame, const Slot& slot);
  std::byte* ReachSlowly(uint64_t address, uint64_t bytes);
  Mapping MapGlobal(uint64_t address) const;

  const Instruction* next_ = nullptr;
  uint64_t* registers_ = nullptr;  // Of the innermost frame.
  State state_ = State::kExited;
  BlockState& block_;
  uint32_t index_;
  std::vector<Frame> frames_;
  std::vector<uint64_t> register_stack_;
  std::vector<std::byte> local_;
};

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_THREAD_H_
