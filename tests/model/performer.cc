#include "tests/model/performer.h"

#include <accx.h>
#include <openacc.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <tuple>
#include <vector>

#include "tests/model/facts.h"
#include "tests/model/foreign.h"
#include "tests/model/gcc_entries.h"

namespace libacc::model {
namespace {

using std::to_string;

[[noreturn]] void Fail(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  _exit(1);
}

using Kernel = void (*)(const Launch*);

Kernel MixKernel(const std::vector<Clause>& clauses) {
  if (clauses.size() == 1) return MixCopy;
  const bool reads_present = clauses[1].action == Action::kPresent;
  switch (clauses[0].action) {
    case Action::kPresent:
      return reads_present ? MixPresentPresent : MixPresentCopyin;
    case Action::kCopyout:
      return reads_present ? MixCopyoutPresent : MixCopyoutCopyin;
    case Action::kCopy:
      return MixCopyCopy;
    default:
      return MixNoClauses;
  }
}

Kernel FollowKernel(Action action) {
  if (action == Action::kPresent) return FollowPresent;
  return action == Action::kCopy ? FollowCopy : FollowCopyin;
}

}  // namespace

Performer::Performer(uint8_t* arena, const Model& model)
    : arena_(arena),
      model_(model),
      held_stream_(acc_get_cuda_stream(kHeldQueue)) {
  for (size_t at = 0; at < model.memory().size(); ++at) {
    arena[at] = model.memory().host_byte(at);
  }
}

void Performer::Perform(const Operation& operation) {
  Call(operation);
  CheckHostMemory();
  for (const Clause& clause : operation.clauses) {
    for (size_t offset : {clause.range.begin, clause.range.end()})
      CheckCounts(offset);
    if (clause.pointer) CheckCounts(*clause.pointer);
  }
  if (operation.kind == Kind::kFree) CheckCounts(operation.to);
  if (operation.kind == Kind::kEndRegion || operation.kind == Kind::kFree) {
    for (const Mapping& mapping : model_.table().mappings)
      CheckCounts(mapping.range.begin);
  }
}

void Performer::Call(const Operation& operation) {
  switch (operation.kind) {
    case Kind::kEnter:
    case Kind::kExit:
    case Kind::kBeginRegion:
    case Kind::kEndRegion:
    case Kind::kUpdate:
      if (operation.interface == Interface::kGcc)
        return CallAsGcc(operation, arena_);
      if (operation.interface == Interface::kFacts)
        return CallWithFacts(operation, arena_);
      if (operation.interface == Interface::kRoutine &&
          operation.clauses[0].dimensions.empty()) {
        return CallRoutine(operation);
      }
      return CallAccx(operation);
    case Kind::kMix:
    case Kind::kFollow:
    case Kind::kFollowSection:
    case Kind::kSum:
      return CallKernel(operation);
    case Kind::kFree:
      if (operation.interface == Interface::kFacts) {
        accx_expiring(arena_ + operation.to, operation.size);
      }
      if (operation.salt % 2 == 0) return;
      [[fallthrough]];
    case Kind::kFill:
      for (size_t i = 0; i < operation.size; ++i) {
        arena_[operation.to + i] = FillByte(i, operation.salt);
      }
      return;
    case Kind::kSetPointer: {
      const uint8_t* value =
          operation.size != 0 ? arena_ + operation.from : nullptr;
      std::memcpy(arena_ + operation.to, &value, sizeof value);
      return;
    }
    case Kind::kWait:
    case Kind::kWaitAll:
    case Kind::kPoll:
      return CallWait(operation);
    default:
      return CallWithDeviceAddresses(operation);
  }
}

void Performer::CallRoutine(const Operation& operation) {
  const Clause& clause = operation.clauses.front();
  void* const data = arena_ + clause.range.begin;
  void** const pointer =
      reinterpret_cast<void**>(arena_ + clause.pointer.value_or(0));
  const size_t size = clause.range.size;
  const int queue = operation.queue;
  const bool finalize = operation.finalize;
  switch (clause.action) {
    case Action::kCopyin:
    case Action::kCreate: {
      const bool copies = clause.action == Action::kCopyin;
      if (queue != kSync)
        return (copies ? acc_copyin_async : acc_create_async)(data, size,
                                                              queue);
      void* const address = (copies ? acc_copyin : acc_create)(data, size);
      if (size != 0) NoteDeviceAddress(clause.range.begin, address);
      return;
    }
    case Action::kCopyout:
      return (finalize ? acc_copyout_finalize_async : acc_copyout_async)(
          data, size, queue);
    case Action::kDelete:
      return (finalize ? acc_delete_finalize_async : acc_delete_async)(
          data, size, queue);
    case Action::kAttach:
      return acc_attach_async(pointer, queue);
    case Action::kDetach:
      return (finalize ? acc_detach_finalize_async : acc_detach_async)(pointer,
                                                                       queue);
    case Action::kSelf:
      return acc_update_self_async(data, size, queue);
    default:
      return acc_update_device_async(data, size, queue);
  }
}

void Performer::CallAccx(const Operation& operation) {
  static_assert(static_cast<int>(Action::kDevice) == accx_device, "same order");
  std::vector<std::vector<accx_dimension>> shapes;
  std::vector<accx_clause> clauses;
  for (const Clause& clause : operation.clauses) {
    std::vector<accx_dimension>& shape = shapes.emplace_back();
    for (const auto& [count, stride] : clause.dimensions)
      shape.push_back({count, stride});
    if (shape.empty()) shape.push_back({clause.range.size, 1});
    clauses.push_back({
        .action = static_cast<accx_action>(clause.action),
        .flags =
            static_cast<unsigned>((clause.is_implicit ? accx_implicit : 0) |
                                  (operation.finalize ? accx_finalize : 0) |
                                  (operation.if_present ? accx_if_present : 0)),
        .data = NamesData(clause) ? arena_ + clause.range.begin : nullptr,
        .element_size = clause.dimensions.empty() ? 1 : clause.range.size,
        .rank = static_cast<int>(shape.size()),
        .dimensions = shape.data(),
        .pointer = clause.pointer
                       ? reinterpret_cast<void**>(arena_ + *clause.pointer)
                       : nullptr,
    });
  }
  const accx_directive directive = {clauses.data(), clauses.size(),
                                    operation.queue};
  switch (operation.kind) {
    case Kind::kEnter:
      return accx_enter_data(&directive);
    case Kind::kExit:
      return accx_exit_data(&directive);
    case Kind::kUpdate:
      return accx_update(&directive);
    case Kind::kBeginRegion:
      return accx_data_begin(&directive);
    default:
      return accx_data_end();
  }
}

void Performer::CallWait(const Operation& operation) {
  const bool host_waits = operation.queue == kSync;
  if (operation.kind == Kind::kWaitAll) {
    host_waits ? acc_wait_all() : acc_wait_all_async(operation.queue);
  } else if (operation.kind == Kind::kPoll) {
    while (acc_async_test(*operation.awaited) == 0) continue;
  } else if (host_waits && operation.awaited == kHeldQueue &&
             held_stream_ != nullptr) {
    ForeignWait(held_stream_);
  } else if (host_waits) {
    acc_wait(*operation.awaited);
  } else {
    acc_wait_async(*operation.awaited, operation.queue);
  }
}

void Performer::CallKernel(const Operation& operation) {
  const auto operand = [&](Range named, size_t touched) {
    return Operand{arena_ + named.begin, named.size,
                   static_cast<ptrdiff_t>(touched - named.begin)};
  };
  const Clause& clause = operation.clauses.front();
  Launch launch = {operand(clause.range, operation.to),
                   operand(operation.clauses.back().range, operation.from),
                   operation.size, operation.salt, operation.queue};
  if (operation.kind == Kind::kMix)
    return MixKernel(operation.clauses)(&launch);
  if (operation.kind == Kind::kSum) {
    const size_t sum =
        (clause.action == Action::kPresent ? SumPresent : SumCopyin)(&launch);
    if (model_.sum().value_or(sum) == sum) return;
    Fail("the sum is " + to_string(sum) + ", not " + to_string(*model_.sum()));
  }
  const std::vector<size_t>& path = operation.path;
  launch.to.first = arena_ + operation.to - HostPointer(path.back());
  if (operation.kind == Kind::kFollowSection) {
    launch.to.data = arena_ + StructAround(path[0]).begin;
    launch.from.first =
        operation.from == operation.to
            ? -1
            : static_cast<ptrdiff_t>(operation.from % kStructSize);
    return FollowSection(&launch);
  }
  launch.first_pointer = static_cast<ptrdiff_t>(path[0] - clause.range.begin);
  launch.second_pointer =
      path.size() == 1 ? -1 : arena_ + path[1] - HostPointer(path[0]);
  FollowKernel(clause.action)(&launch);
}

void Performer::CallWithDeviceAddresses(const Operation& operation) {
  const auto& [to, from, size] =
      std::tie(operation.to, operation.from, operation.size);
  const int queue = operation.queue;
  switch (operation.kind) {
    case Kind::kHandOut:
      return NoteDeviceAddress(to, acc_deviceptr(arena_ + to));
    case Kind::kKernelHandsOut:
      return NoteDeviceAddress(to, AddressOf(arena_ + to, size));
    case Kind::kMapData:
      acc_map_data(arena_ + to, users_memory_[to] = acc_malloc(size), size);
      return NoteDeviceAddress(to, users_memory_[to]);
    case Kind::kUnmapData:
      acc_unmap_data(arena_ + to);
      return acc_free(users_memory_[to]);
    case Kind::kMemcpyToDevice:
      return acc_memcpy_to_device_async(DeviceAddress(to), arena_ + from, size,
                                        queue);
    case Kind::kMemcpyFromDevice:
      return acc_memcpy_from_device_async(arena_ + to, DeviceAddress(from),
                                          size, queue);
    case Kind::kMemcpyDevice:
      return acc_memcpy_device_async(DeviceAddress(to), DeviceAddress(from),
                                     size, queue);
    case Kind::kForeignWrite:
      return ForeignCopy(Reach(operation, to), arena_ + from, size);
    case Kind::kForeignRead:
      return ForeignCopy(arena_ + to, Reach(operation, from), size);
    default:
      const Launch launch = {{DeviceAddress(to)},
                             {DeviceAddress(from)},
                             size,
                             operation.salt,
                             queue};
      return MixDevicePointers(&launch);
  }
}

uint8_t* Performer::HostPointer(size_t pointer) const {
  uint8_t* value = nullptr;
  std::memcpy(&value, arena_ + pointer, sizeof value);
  return value;
}

void Performer::NoteDeviceAddress(size_t offset, void* address) {
  const int id = model_.table().Outermost({offset, 1})->id;
  const uintptr_t origin = reinterpret_cast<uintptr_t>(address) - offset;
  if (device_origins_.emplace(id, origin).first->second != origin) {
    Fail("the device copy of byte " + to_string(offset) + " has moved");
  }
  if (acc_hostptr(address) != arena_ + offset) {
    Fail("acc_hostptr does not lead back to byte " + to_string(offset));
  }
}

uint8_t* Performer::DeviceAddress(size_t offset) const {
  const int id = model_.table().Outermost({offset, 1})->id;
  return reinterpret_cast<uint8_t*>(device_origins_.at(id) + offset);
}

// Follows the operation's path through the pointers in device memory.
uint8_t* Performer::Reach(const Operation& operation, size_t offset) const {
  const std::vector<size_t>& path = operation.path;
  uint8_t* address = DeviceAddress(path.empty() ? offset : path[0]);
  for (size_t i = 0; i < path.size(); ++i) {
    const size_t next = i + 1 < path.size() ? path[i + 1] : offset;
    ForeignCopy(&address, address, sizeof address);
    address += arena_ + next - HostPointer(path[i]);
  }
  return address;
}

void Performer::CheckCounts(size_t offset) const {
  const Mapping* mapping = model_.table().Outermost({offset, 1});
  size_t structured = 0;
  size_t dynamic = 0;
  const bool is_present =
      accx_get_counts(arena_ + offset, &structured, &dynamic) != 0;
  if (is_present != (mapping != nullptr) ||
      is_present != (acc_is_present(arena_ + offset, 1) != 0)) {
    Fail("byte " + to_string(offset) +
         (mapping != nullptr ? " should be present" : " should be absent"));
  }
  if (is_present &&
      (structured != mapping->structured || dynamic != mapping->dynamic)) {
    Fail("byte " + to_string(offset) + " has the counts " +
         to_string(structured) + " structured and " + to_string(dynamic) +
         " dynamic, not " + to_string(mapping->structured) + " and " +
         to_string(mapping->dynamic));
  }
}

void Performer::CheckHostMemory() const {
  std::vector<Range> settled = {{0, model_.memory().size()}};
  for (Range range : model_.timeline().BeingDownloaded())
    Subtract(range, settled);
  for (Range range : settled) {
    if (const auto at = model_.memory().FindDifference(range)) {
      Fail("host byte " + to_string(*at) + " is " + to_string(arena_[*at]) +
           ", not " + to_string(model_.memory().host_byte(*at)));
    }
  }
}

}  // namespace libacc::model
