// Branches, calls, and the ways in which a thread pauses or ends.

#include <cstdint>
#include <vector>

#include "tests/stand_in/ptx/statement.h"
#include "tests/stand_in/ptx/thread.h"

namespace libacc::stand_in::ptx {
namespace {

// The decoder fills in the distance once it knows all labels.
void Branch(const Instruction& instruction, Thread& thread) {
  thread.Jump(static_cast<int64_t>(instruction.a.constant));
}

void Call(const Instruction& instruction, Thread& thread) {
  thread.Call(thread.Get<uint64_t>(instruction.a), *instruction.call);
}

void Return(const Instruction&, Thread& thread) { thread.Return(); }

void Exit(const Instruction&, Thread& thread) {
  thread.set_state(Thread::State::kExited);
}

void Sleep(const Instruction&, Thread& thread) {
  thread.set_state(Thread::State::kYielded);
}

void Trap(const Instruction&, Thread& thread) {
  thread.Fault(CUDA_ERROR_LAUNCH_FAILED, "trap");
}

// Takes argument `index`, and moves on, if it is a list.
std::vector<Slot> TakeSlots(Statement& s, size_t& index) {
  std::vector<Slot> slots;
  if (index >= s.size() || s.argument(index).kind != Argument::Kind::kList) {
    return slots;
  }
  for (const Value& value : s.argument(index++).values) {
    if (value.space == Space::kRegister) {
      slots.push_back({value.operand.reg, value.bytes, true});
    } else if (value.space == Space::kLocal) {
      slots.push_back({value.operand.constant, value.bytes});
    } else {
      s.Refuse("only .param and .reg variables can be passed");
    }
  }
  return slots;
}

void DecodeCall(Statement& s) {
  CallSite& site = s.NewCallSite();
  size_t index = 0;
  site.results = TakeSlots(s, index);
  const Operand target = s.Source(index++, Type::kU64);
  site.arguments = TakeSlots(s, index);
  s.Emit({.run = Call, .a = target, .call = &site});
}

}  // namespace

bool DecodeControlFlow(Statement& s) {
  const std::string_view op = s.opcode();
  if (op == "bra") {
    if (s.argument(0).kind != Argument::Kind::kLabel) s.Refuse("no label");
    s.Emit({Branch});
  } else if (op == "call") {
    DecodeCall(s);
  } else if (op == "ret") {
    s.Emit({Return});
  } else if (op == "exit") {
    s.Emit({Exit});
  } else if (op == "trap") {
    s.Emit({Trap});
  } else if (op == "nanosleep") {
    s.Require(63, 70);
    s.TakeType();
    s.Emit({Sleep});
  } else {
    return false;
  }
  s.Take("uni");
  return true;
}

}  // namespace libacc::stand_in::ptx
