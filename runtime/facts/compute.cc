// The entry point of accx_facts.h that launches a kernel.

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "include/accx_facts.h"
#include "runtime/facts/call.h"
#include "runtime/gcc/registration.h"
#include "runtime/process/directives.h"
#include "runtime/process/error.h"

namespace libacc::facts {
namespace {

using Slots = absl::InlinedVector<Slot, 16>;

// The memory of a kernel that runs on the host, with one gang of one lane.
class HostMemory {
 public:
  HostAddress Allocate(size_t bytes, size_t alignment) {
    blocks_.emplace_back(new (std::nothrow) std::byte[bytes + alignment]);
    if (blocks_.back() == nullptr) {
      Fail(absl::ResourceExhaustedError(
          absl::StrCat("the host has no room for ", bytes, " private bytes")));
    }
    return HostAddress(
        RoundUp(HostAddress(blocks_.back().get()).value(), alignment));
  }

 private:
  std::vector<std::unique_ptr<std::byte[]>> blocks_;
};

void SetCell(HostAddress cell, HostAddress value) {
  std::memcpy(cell.pointer(), &value, sizeof value);
}

void RunOnHost(Call& call, HostFunction kernel, void** addresses) {
  HostMemory memory;
  for (const Scratch& scratch : call.clauses().scratch) {
    SetCell(scratch.cell, memory.Allocate(scratch.bytes, scratch.alignment));
  }
  for (const FirstPrivate& copy : call.clauses().firstprivates) {
    const HostRange data = copy.data;
    const HostAddress place = memory.Allocate(data.size, copy.alignment);
    std::memcpy(place.pointer(), data.begin.pointer(), data.size);
    SetCell(copy.cell, place + (LoadPointer(copy.cell) - data.begin));
  }
  Command command = call.ToCommand(Operation::kComputeOnHost);
  command.kernel = kernel;
  command.host_arguments = addresses;
  Perform(call.thread(), command);
}

void CheckCells(const Clauses& clauses, const Slots& slots) {
  const auto is_private = [&](HostAddress cell) {
    return std::ranges::any_of(slots, [&](const Slot& slot) {
      return HostRange{slot.address, slot.size}.Contains({cell, sizeof(void*)});
    });
  };
  if (!std::ranges::all_of(clauses.translations, is_private,
                           &Translation::cell) ||
      !std::ranges::all_of(clauses.firstprivates, is_private,
                           &FirstPrivate::cell) ||
      !std::ranges::all_of(clauses.scratch, is_private, &Scratch::cell)) {
    Fail(absl::InvalidArgumentError(
        "the compiler passed a cell that lies in no private slot"));
  }
}

// The kernel has one pointer for all sections of an array. Those that are all
// absent get one block.
void CheckSections(const Clauses& clauses, const DataEnvironment& environment) {
  const auto base_of = [&](const DataClause& clause) {
    const DeviceAddress device = environment.Locate(clause.range).device;
    return device ? device - (clause.range.begin - clause.parent) : device;
  };
  for (const size_t one : clauses.sections) {
    for (const size_t other : clauses.sections) {
      const DataClause& a = clauses.data[one];
      const DataClause& b = clauses.data[other];
      if (a.parent != b.parent || base_of(a) == base_of(b)) continue;
      Fail(acc_error_partly_present,
           absl::FailedPreconditionError(absl::StrCat(
               a.name, " and ", b.name,
               " lie apart on the device, but the kernel uses them as one "
               "array\n  Map the whole array, or one section that has both.")));
    }
  }
}

absl::Span<const View> ViewsOfKernelsRegion(ThreadState& thread) {
  if (!thread.has_open_region()) return {};
  const ThreadState::OpenRegion& open = thread.InnermostRegion();
  if (!open.is_kernels) return {};
  return open.region.views;
}

void RunOnDevice(Call& call, HostFunction kernel, const Slots& slots) {
  const Clauses& clauses = call.clauses();
  CheckCells(clauses, slots);
  CheckSections(clauses, call.thread().device().environment());
  // A library's constructor may launch a kernel ahead of its image.
  if (!call.thread().device().program().Has(kernel)) [[unlikely]] {
    gcc::RegisterEarly(reinterpret_cast<const void*>(kernel));
  }
  Command command = call.ToCommand(Operation::kCompute);
  const ComputeConstruct construct = {
      .directive = command.directive,
      .slots = slots,
      .translations = clauses.translations,
      .firstprivates = clauses.firstprivates,
      .scratch = clauses.scratch,
      .views = ViewsOfKernelsRegion(call.thread()),
      .is_awaited = call.QueuesImplicitResults()};
  const Options& options = call.options();
  command.kernel = kernel;
  command.geometry = {options.gangs, options.workers, options.vector_length};
  command.construct = &construct;
  Perform(call.thread(), command);
}

}  // namespace

extern "C" void accx_launch(const accx_site* site, const intptr_t* values,
                            HostFunction kernel, size_t slot_count,
                            void** addresses, const size_t* sizes) {
  Call call(site, values, __builtin_return_address(0));
  if (call.kind() < accx_site_parallel) call.FailWithKind();
  if (call.options().on_host || call.thread().device().shares_memory()) {
    return RunOnHost(call, kernel, addresses);
  }
  Slots slots(slot_count);
  for (size_t i = 0; i < slot_count; ++i) {
    Slot& slot = slots[i];
    slot.address = HostAddress(addresses[i]);
    slot.kind = sizes[i] > 0 ? Slot::Kind::kPrivate : Slot::Kind::kData;
    slot.size = sizes[i];
  }
  RunOnDevice(call, kernel, slots);
}

}  // namespace libacc::facts
