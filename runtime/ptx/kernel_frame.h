// The code that goes around a kernel: the device's side of packet.h.

#ifndef RUNTIME_PTX_KERNEL_FRAME_H_
#define RUNTIME_PTX_KERNEL_FRAME_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/ptx/packet.h"

namespace libacc::ptx {

// The prologue sets these. With several gangs in a block, along z, they stand
// in for %ctaid.x and %nctaid.x.
inline constexpr std::string_view kBlockRegister = "%libacc_block";
inline constexpr std::string_view kGangRegister = "%libacc_gang";
inline constexpr std::string_view kGangsRegister = "%libacc_gangs";
// Every thread must end by a branch to this.
inline constexpr std::string_view kEpilogueLabel = "$libacc_epilogue";

std::string ScratchDefinition();
std::string PacketParameter(PacketLayout layout);
// The operand for that offset in the constants.
std::string ConstantAt(PacketLayout layout, size_t offset);
// Code for loads that need no copy of the arguments: of the slot at `offset`,
// and of a scalar at `offset` from where such a slot points.
std::string LoadSlot(PacketLayout layout, std::string_view to, int64_t offset);
std::string LoadScalar(PacketLayout layout, std::string_view type,
                       std::string_view to, std::string_view slot,
                       int64_t offset);
std::string Prologue(PacketLayout layout);
std::string Epilogue(PacketLayout layout);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_KERNEL_FRAME_H_
