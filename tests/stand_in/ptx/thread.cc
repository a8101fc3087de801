#include "tests/stand_in/ptx/thread.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "absl/strings/str_cat.h"
#include "tests/stand_in/model/address_space.h"
#include "tests/stand_in/model/complain.h"
#include "tests/stand_in/ptx/decoder.h"
#include "tests/stand_in/ptx/program.h"
#include "tests/stand_in/ptx/system_calls.h"

namespace libacc::stand_in::ptx {
namespace {

constexpr int kTimeSlice = 4096;  // Instructions.
constexpr uint64_t kFrameAlignment = 64;
constexpr uint64_t kMaxLocalBytes = uint64_t{512} << 10;
constexpr size_t kMaxCallDepth = 4096;
constexpr uint64_t kPoisonWord = 0x0101'0101'0101'0101U * kPoison;

Mapping Map(uint64_t begin, const std::vector<std::byte>& bytes) {
  return {begin, bytes.size(), const_cast<std::byte*>(bytes.data())};
}

bool Matches(std::span<const Slot> given, std::span<const Parameter> wanted) {
  return std::equal(given.begin(), given.end(), wanted.begin(), wanted.end(),
                    [](const Slot& slot, const Parameter& parameter) {
                      return slot.bytes == parameter.slot.bytes;
                    });
}

}  // namespace

void Thread::Start() {
  frames_.clear();
  register_stack_.clear();
  local_.clear();
  PushFrame(*launch().kernel);
  state_ = State::kReady;
}

void Thread::Run() {
  for (int left = kTimeSlice; left > 0 && state_ == State::kReady; --left) {
    const Instruction& instruction = *next_++;
    if (Get<bool>(instruction.guard)) instruction.run(instruction, *this);
  }
  if (state_ == State::kYielded) state_ = State::kReady;
}

void Thread::PushFrame(const Function& function) {
  const Code& code = *function.code;
  const uint64_t local_address =
      (local_.size() + kFrameAlignment - 1) / kFrameAlignment * kFrameAlignment;
  const size_t first_register = register_stack_.size();
  frames_.push_back({&function, first_register, local_address, next_});
  local_.resize(local_address + code.local_bytes, std::byte{kPoison});
  register_stack_.resize(first_register + code.registers, kPoisonWord);
  registers_ = &register_stack_[first_register];
  registers_[kZeroRegister] = 0;
  registers_[kFrameRegister] = local_address;
  next_ = code.instructions.data();
}

std::byte* Thread::BytesOf(const Frame& frame, const Slot& slot) {
  if (!slot.in_register) return &local_[frame.local_address + slot.offset];
  return reinterpret_cast<std::byte*>(
      &register_stack_[frame.first_register + slot.offset]);
}

void Thread::Call(uint64_t address, const CallSite& site) {
  Program& program = *launch().program;
  Function* callee = program.FunctionAt(address);
  if (callee == nullptr || callee->is_kernel ||
      !Matches(site.arguments, callee->parameters) ||
      !(site.results.empty() || Matches(site.results, callee->results))) {
    return Fault(CUDA_ERROR_ILLEGAL_INSTRUCTION,
                 "call of something that is no function of this type");
  }
  if (!callee->body) return RunSystemCall(callee->name, site, *this);
  if (const absl::Status decoded = Decode(program, *callee); !decoded.ok()) {
    return Fault(CUDA_ERROR_ILLEGAL_INSTRUCTION, decoded.message());
  }
  if (local_.size() > kMaxLocalBytes || frames_.size() > kMaxCallDepth) {
    return Fault(CUDA_ERROR_ILLEGAL_ADDRESS, "stack overflow");
  }
  // Decoding may have found more shared variables.
  block_.shared.resize(program.shared_bytes(), std::byte{kPoison});

  const Frame caller = frames_.back();
  PushFrame(*callee);
  for (size_t i = 0; i < site.arguments.size(); ++i) {
    const Slot& from = site.arguments[i];
    std::memcpy(BytesOf(callee->parameters[i].slot), BytesOf(caller, from),
                from.bytes);
  }
}

void Thread::Return() {
  if (frames_.size() == 1) {
    state_ = State::kExited;
    return;
  }
  const Frame callee = frames_.back();
  frames_.pop_back();
  const Frame& caller = frames_.back();
  next_ = callee.return_to;
  const CallSite& site = *instruction().call;
  for (size_t i = 0; i < site.results.size(); ++i) {
    const Slot& from = callee.function->results[i].slot;
    std::memcpy(BytesOf(site.results[i]), BytesOf(callee, from), from.bytes);
  }
  local_.resize(callee.local_address);
  register_stack_.resize(callee.first_register);
  registers_ = &register_stack_[caller.first_register];
}

std::byte* Thread::ReachSlowly(uint64_t address, uint64_t bytes) {
  for (const Mapping& window :
       {Map(kLocalWindow, local_), Map(kSharedWindow, block_.shared),
        Map(kParamWindow, launch().parameters),
        Map(kSharedWindow + kDynamicShared, block_.dynamic_shared)}) {
    if (std::byte* host = window.Reach(address, bytes)) return host;
  }
  Mapping& recent = block_.grid.RecentFor(address);
  recent = MapGlobal(address);
  std::byte* host = recent.Reach(address, bytes);
  if (host == nullptr) {
    Fault(CUDA_ERROR_ILLEGAL_ADDRESS,
          absl::StrCat("illegal access to ", bytes, " bytes at 0x",
                       absl::Hex(address)));
  }
  return host;
}

// Maps one chunk. An aligned access never crosses into the next, since chunks
// of device memory are aligned too.
Mapping Thread::MapGlobal(uint64_t address) const {
  const Program& program = *launch().program;
  Allocation* allocation = program.memory().Find(address);
  if (allocation == nullptr) return {};
  uint64_t begin = allocation->base();
  uint64_t size = allocation->size();
  if (allocation->on_device()) {
    if (allocation->device() != program.device()) return {};
    const uint64_t skipped =
        (address - begin) / Allocation::kChunkBytes * Allocation::kChunkBytes;
    begin += skipped;
    size = std::min(size - skipped, Allocation::kChunkBytes);
  }
  return {begin, size, allocation->Bytes(begin, size)};
}

void Thread::Fault(CUresult code, std::string_view reason) {
  state_ = State::kExited;
  if (block_.grid.fault != CUDA_SUCCESS) return;
  block_.grid.fault = code;
  Complain(absl::StrCat(reason, " (", frames_.back().function->name,
                        ", PTX line ", instruction().line, ", block ",
                        block_.id[0], ", thread ", index_, ")"));
}

}  // namespace libacc::stand_in::ptx
