#include "tests/stand_in/ptx/grid.h"

#include <algorithm>
#include <cstdlib>
#include <list>
#include <span>
#include <vector>

#include "tests/stand_in/model/address_space.h"
#include "tests/stand_in/model/complain.h"
#include "tests/stand_in/ptx/decoder.h"
#include "tests/stand_in/ptx/program.h"
#include "tests/stand_in/ptx/synchronisation.h"
#include "tests/stand_in/ptx/thread.h"

namespace libacc::stand_in::ptx {
namespace {

constexpr int kWarpOperationsPerTurn = 256;
constexpr int kTurnsBeforeAnotherBlock = 64;

// Which of so many blocks, warps or lanes has that turn.
uint64_t Nth(uint64_t turn, uint64_t count) {
  static const bool is_backward = std::getenv("STAND_IN_BACKWARD") != nullptr;
  return is_backward ? count - 1 - turn : turn;
}

// The threads of one resident block. They are reused for later blocks.
class Block {
 public:
  explicit Block(GridState& grid) : state_{.grid = grid} {
    const uint64_t size = Volume(grid.launch.block);
    threads_.reserve(size);
    for (uint32_t i = 0; i < size; ++i) threads_.emplace_back(state_, i);
  }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  void Start(uint64_t index) {
    const Launch& launch = state_.grid.launch;
    state_.id = Coordinates(Nth(index, Volume(launch.grid)), launch.grid);
    state_.shared.assign(launch.program->shared_bytes(), std::byte{kPoison});
    state_.dynamic_shared.assign(launch.dynamic_shared_bytes,
                                 std::byte{kPoison});
    for (Thread& thread : threads_) thread.Start();
  }

  // Gives every warp a turn. Returns whether the block has finished.
  bool TakeTurn() {
    const std::span<Thread> all(threads_);
    const size_t warps = (all.size() + kWarpSize - 1) / kWarpSize;
    for (size_t warp = 0; warp < warps; ++warp) {
      const size_t first = Nth(warp, warps) * kWarpSize;
      RunWarp(
          all.subspan(first, std::min<size_t>(kWarpSize, all.size() - first)));
    }
    CompleteBarriers(all);

    Thread* waiting = nullptr;
    for (Thread& thread : threads_) {
      if (thread.state() == Thread::State::kReady) return false;
      if (thread.state() != Thread::State::kExited) waiting = &thread;
    }
    if (waiting != nullptr) {
      waiting->Fault(CUDA_ERROR_LAUNCH_FAILED, "deadlock at a barrier");
    }
    return true;
  }

 private:
  void RunWarp(std::span<Thread> warp) {
    for (int i = 0; i < kWarpOperationsPerTurn; ++i) {
      for (size_t lane = 0; lane < warp.size(); ++lane) {
        if (state_.grid.fault != CUDA_SUCCESS) return;
        warp[Nth(lane, warp.size())].Run();
      }
      if (!CompleteWarpOperations(warp)) return;
    }
  }

  BlockState state_;
  std::vector<Thread> threads_;
};

}  // namespace

CUresult RunGrid(const Launch& launch) {
  if (const absl::Status decoded = Decode(*launch.program, *launch.kernel);
      !decoded.ok()) {
    Complain(decoded.message());
    return CUDA_ERROR_ILLEGAL_INSTRUCTION;
  }

  GridState grid = {.launch = launch};
  const uint64_t blocks = Volume(launch.grid);
  uint64_t started = 0;
  std::list<Block> resident;  // The youngest first.
  const auto admit = [&] {
    if (started < blocks && resident.size() < launch.max_resident_blocks) {
      resident.emplace_front(grid).Start(started++);
    }
  };
  admit();
  admit();

  int idle_turns = 0;
  while (!resident.empty() && grid.fault == CUDA_SUCCESS) {
    for (auto next = resident.begin(); next != resident.end();) {
      const auto block = next++;
      if (!block->TakeTurn()) continue;
      idle_turns = 0;
      if (started == blocks) {
        resident.erase(block);
      } else {
        block->Start(started++);
        resident.splice(resident.begin(), resident, block);
      }
    }
    if (++idle_turns % kTurnsBeforeAnotherBlock == 0) admit();
  }
  return grid.fault;
}

}  // namespace libacc::stand_in::ptx
