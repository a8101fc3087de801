#include "tests/stand_in/ptx/synchronisation.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "tests/stand_in/ptx/statement.h"

namespace libacc::stand_in::ptx {
namespace {

// The `mode` of a warp operation. Operand `d` is its mask of lanes.
enum WarpOperation : uint32_t {
  kShuffleUp,
  kShuffleDown,
  kShuffleButterfly,
  kShuffleIndex,
  kVoteAll,
  kVoteAny,
  kVoteUniform,
  kVoteBallot,
  kConverge,
};

// The `mode` of a barrier. Operand `a` is its number, `b` the count of threads
// or zero for all, and `c` the predicate of a reduction.
enum Reduction : uint32_t { kCount, kAll, kAny };

constexpr uint32_t kBarriers = 16;
constexpr Operand kWholeWarp = {.constant = 0xffff'ffff};

bool HasLane(uint32_t mask, uint32_t lane) { return (mask >> lane & 1) != 0; }

uint32_t MaskOf(const Thread& thread) {
  return thread.Get<uint32_t>(thread.instruction().d);
}

void WaitForWarp(const Instruction&, Thread& thread) {
  if (!HasLane(MaskOf(thread), thread.lane())) {
    return thread.Fault(CUDA_ERROR_ILLEGAL_INSTRUCTION,
                        "a lane is missing from its own mask");
  }
  thread.set_state(Thread::State::kAtWarpOperation);
}

void WaitAtBarrier(const Instruction& instruction, Thread& thread) {
  if (thread.Get<uint32_t>(instruction.a) >= kBarriers ||
      thread.Get<uint32_t>(instruction.b) % kWarpSize != 0) {
    return thread.Fault(CUDA_ERROR_ILLEGAL_INSTRUCTION,
                        "bad barrier number or thread count");
  }
  thread.set_state(Thread::State::kAtBarrier);
}

// The lane that a shuffle reads, or nothing if that is out of range.
std::optional<uint32_t> ShuffleSource(const Thread& thread) {
  const Instruction& instruction = thread.instruction();
  const int lane = static_cast<int>(thread.lane());
  const int step = thread.Get<int>(instruction.b) & 31;
  const int clamp = thread.Get<int>(instruction.c) & 31;
  const int segment = thread.Get<int>(instruction.c) >> 8 & 31;
  const int bound = (lane & segment) | (clamp & ~segment);
  int source = (lane & segment) | (step & ~segment);
  if (instruction.mode == kShuffleUp) source = lane - step;
  if (instruction.mode == kShuffleDown) source = lane + step;
  if (instruction.mode == kShuffleButterfly) source = lane ^ step;
  const bool valid =
      instruction.mode == kShuffleUp ? source >= bound : source <= bound;
  return valid ? std::optional<uint32_t>(source) : std::nullopt;
}

// The lanes that take part with `leader`, or 0 if some have yet to come.
uint32_t Gather(std::span<Thread> warp, const Thread& leader) {
  const uint32_t mask = MaskOf(leader);
  uint32_t members = 0;
  for (const Thread& thread : warp) {
    if (!HasLane(mask, thread.lane()) ||
        thread.state() == Thread::State::kExited) {
      continue;
    }
    if (thread.state() != Thread::State::kAtWarpOperation ||
        thread.instruction().mode != leader.instruction().mode ||
        MaskOf(thread) != mask) {
      return 0;
    }
    members |= 1U << thread.lane();
  }
  return members;
}

uint32_t VoteResult(uint32_t operation, uint32_t ballot, uint32_t members) {
  if (operation == kVoteBallot) return ballot;
  if (operation == kVoteAny) return ballot != 0;
  return ballot == members || (operation == kVoteUniform && ballot == 0);
}

void Exchange(std::span<Thread> warp, uint32_t members) {
  std::array<uint32_t, kWarpSize> values;
  values.fill(0xA5A5'A5A5);  // What a lane that takes no part yields.
  uint32_t ballot = 0;
  for (const Thread& thread : warp) {
    if (!HasLane(members, thread.lane())) continue;
    values[thread.lane()] = thread.Get<uint32_t>(thread.instruction().a);
    ballot |= (values[thread.lane()] & 1) << thread.lane();
  }
  for (Thread& thread : warp) {
    if (!HasLane(members, thread.lane())) continue;
    const Instruction& instruction = thread.instruction();
    if (instruction.mode <= kShuffleIndex) {
      const std::optional<uint32_t> source = ShuffleSource(thread);
      thread.Set(instruction.result, values[source.value_or(thread.lane())]);
      thread.Set(instruction.second_result, source.has_value());
    } else {
      thread.Set(instruction.result,
                 VoteResult(instruction.mode, ballot, members));
    }
    thread.set_state(Thread::State::kReady);
  }
}

// A barrier counts whole warps, each once all of its live lanes are there.
struct Barrier {
  uint32_t warps = 0;     // A bit for each that has arrived.
  uint32_t expected = 0;  // Threads; zero for all that are alive.
  uint32_t threads = 0;
  uint32_t true_predicates = 0;
};

// Adds `warp` to the barrier at which all of it waits, if there is one.
// Returns whether the warp is alive.
bool Arrive(std::span<const Thread> warp,
            std::array<Barrier, kBarriers>& barriers) {
  std::optional<uint32_t> number;
  Barrier arrival;
  for (const Thread& thread : warp) {
    if (thread.state() == Thread::State::kExited) continue;
    if (thread.state() != Thread::State::kAtBarrier) return true;
    const Instruction& instruction = thread.instruction();
    const auto own = thread.Get<uint32_t>(instruction.a);
    if (number.value_or(own) != own) return true;
    number = own;
    arrival.expected = thread.Get<uint32_t>(instruction.b);
    ++arrival.threads;
    arrival.true_predicates += thread.Get<bool>(instruction.c);
  }
  if (!number) return false;
  Barrier& barrier = barriers[*number];
  barrier.warps |= 1U << warp.front().index() / kWarpSize;
  barrier.expected = arrival.expected;
  barrier.threads += arrival.threads;
  barrier.true_predicates += arrival.true_predicates;
  return true;
}

void Release(std::span<Thread> block, const Barrier& barrier) {
  const uint32_t results[] = {barrier.true_predicates,
                              barrier.true_predicates == barrier.threads,
                              barrier.true_predicates != 0};
  for (Thread& thread : block) {
    if (HasLane(barrier.warps, thread.index() / kWarpSize) &&
        thread.state() == Thread::State::kAtBarrier) {
      const Instruction& instruction = thread.instruction();
      thread.Set(instruction.result, results[instruction.mode]);
      thread.set_state(Thread::State::kReady);
    }
  }
}

// The old forms, without ".sync", mean the whole warp.
Operand TakeMask(Statement& s, size_t index) {
  if (!s.Take("sync")) return kWholeWarp;
  s.Require(60, 30);
  return s.Source(index, Type::kU32);
}

void DecodeShuffle(Statement& s) {
  const std::optional<uint32_t> mode =
      s.TakeOneOf({"up", "down", "bfly", "idx"});
  if (!mode || s.TakeType() != Type::kU32) s.Refuse("no mode, or not .b32");
  const bool reports_range = s.argument(0).values.size() > 1;
  s.Emit({WaitForWarp, s.Result(), s.Source(1, Type::kU32),
          s.Source(2, Type::kU32), s.Source(3, Type::kU32), TakeMask(s, 4),
          mode.value_or(0), reports_range ? s.Result(0, 1) : kDiscardRegister});
}

void DecodeVote(Statement& s) {
  const std::optional<uint32_t> mode =
      s.TakeOneOf({"all", "any", "uni", "ballot"});
  if (!mode) s.Refuse("no mode");
  s.TakeType();
  s.Emit({.run = WaitForWarp,
          .result = s.Result(),
          .a = s.Source(1, Type::kPredicate),
          .d = TakeMask(s, 2),
          .mode = kVoteAll + mode.value_or(0)});
}

void DecodeBarrier(Statement& s) {
  if (s.Take("warp")) {
    return s.Emit({.run = WaitForWarp, .d = TakeMask(s, 0), .mode = kConverge});
  }
  s.Take("cta");
  s.Take("aligned");
  Instruction barrier = {WaitAtBarrier};
  size_t first = 0;
  size_t end = s.size();
  if (s.Take("red")) {
    barrier.mode = s.TakeOneOf({"popc", "and", "or"}).value_or(kCount);
    s.TakeType();
    barrier.result = s.Result(first++);
    if (end > 0) barrier.c = s.Source(--end, Type::kPredicate);
  } else {
    s.Take("sync");
  }
  barrier.a = s.Source(first, Type::kU32);
  if (first + 1 < end) barrier.b = s.Source(first + 1, Type::kU32);
  s.Emit(barrier);
}

}  // namespace

bool CompleteWarpOperations(std::span<Thread> warp) {
  bool completed = false;
  for (const Thread& leader : warp) {
    if (leader.state() != Thread::State::kAtWarpOperation) continue;
    if (const uint32_t members = Gather(warp, leader); members != 0) {
      Exchange(warp, members);
      completed = true;
    }
  }
  return completed;
}

bool CompleteBarriers(std::span<Thread> block) {
  std::array<Barrier, kBarriers> barriers;
  uint32_t live_warps = 0;
  for (size_t first = 0; first < block.size(); first += kWarpSize) {
    const size_t lanes = std::min<size_t>(kWarpSize, block.size() - first);
    if (Arrive(block.subspan(first, lanes), barriers)) ++live_warps;
  }
  bool completed = false;
  for (const Barrier& barrier : barriers) {
    const uint32_t arrived = std::popcount(barrier.warps);
    const uint32_t needed =
        barrier.expected != 0 ? barrier.expected / kWarpSize : live_warps;
    if (arrived != 0 && arrived >= needed) {
      Release(block, barrier);
      completed = true;
    }
  }
  return completed;
}

bool DecodeSynchronisation(Statement& statement) {
  const std::string_view op = statement.opcode();
  if (op == "shfl") {
    DecodeShuffle(statement);
  } else if (op == "vote") {
    DecodeVote(statement);
  } else if (op == "bar" || op == "barrier") {
    DecodeBarrier(statement);
  } else {
    return false;
  }
  return true;
}

}  // namespace libacc::stand_in::ptx
