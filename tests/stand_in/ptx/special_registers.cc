#include "tests/stand_in/ptx/special_registers.h"

#include <utility>

#include "tests/stand_in/ptx/thread.h"

namespace libacc::stand_in::ptx {
namespace {

template <int kAxis>
uint64_t ThreadId(Thread& thread) {
  return Coordinates(thread.index(), thread.launch().block)[kAxis];
}
template <int kAxis>
uint64_t BlockSize(Thread& thread) {
  return thread.launch().block[kAxis];
}
template <int kAxis>
uint64_t BlockId(Thread& thread) {
  return thread.block().id[kAxis];
}
template <int kAxis>
uint64_t GridSize(Thread& thread) {
  return thread.launch().grid[kAxis];
}
uint64_t LaneId(Thread& thread) { return thread.lane(); }
uint64_t WarpId(Thread& thread) { return thread.index() / kWarpSize; }
uint64_t WarpSize(Thread&) { return kWarpSize; }
// Time passes when it is read, and fast, so that delay loops end soon.
uint64_t Clock(Thread& thread) { return thread.block().grid.clock += 100'000; }

template <uint64_t (*kValue)(Thread&)>
void Read(const Instruction& instruction, Thread& thread) {
  thread.Set(instruction.result, kValue(thread));
}

constexpr std::pair<std::string_view, Handler> kReaders[] = {
    {"%tid.x", Read<ThreadId<0>>},    {"%tid.y", Read<ThreadId<1>>},
    {"%tid.z", Read<ThreadId<2>>},    {"%ntid.x", Read<BlockSize<0>>},
    {"%ntid.y", Read<BlockSize<1>>},  {"%ntid.z", Read<BlockSize<2>>},
    {"%ctaid.x", Read<BlockId<0>>},   {"%ctaid.y", Read<BlockId<1>>},
    {"%ctaid.z", Read<BlockId<2>>},   {"%nctaid.x", Read<GridSize<0>>},
    {"%nctaid.y", Read<GridSize<1>>}, {"%nctaid.z", Read<GridSize<2>>},
    {"%laneid", Read<LaneId>},        {"%warpid", Read<WarpId>},
    {"WARP_SZ", Read<WarpSize>},      {"%clock", Read<Clock>},
    {"%clock64", Read<Clock>},        {"%globaltimer", Read<Clock>},
};

}  // namespace

Handler SpecialRegisterReader(std::string_view name) {
  for (const auto& [text, reader] : kReaders) {
    if (text == name) return reader;
  }
  return nullptr;
}

}  // namespace libacc::stand_in::ptx
