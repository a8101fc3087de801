#include "runtime/device/cuda/kernel.h"

#include <chrono>
#include <mutex>
#include <optional>
#include <utility>

#include "runtime/base/status.h"
#include "runtime/device/cuda/geometry.h"
#include "runtime/device/cuda/launcher.h"
#include "runtime/device/cuda/packet_plan.h"

namespace libacc {
namespace {

// Polling saves a few microseconds, which no longer matter after this long.
// The driver then takes over: it sees faults, and waits as the program prefers.
constexpr std::chrono::microseconds kPatience{100};

// With more blocks than this, counting them out costs what polling saves.
constexpr int kMaxPolledBlocks = 1024;

// Half of what an int holds: a gang adds its share to where it starts.
constexpr int64_t kSafeReach = 1 << 30;

std::optional<int64_t> Evaluate(const std::optional<ptx::Formula>& formula,
                                Geometry geometry, const Arguments& arguments) {
  if (!formula) return std::nullopt;
  const auto load = [&](uint64_t address, size_t bytes) {
    return LoadArgument(arguments, address, bytes);
  };
  return formula->Evaluate(
      {kNominalBlock, geometry.workers, geometry.vector_length, load});
}

class PlainKernel : public Kernel {
 public:
  PlainKernel(const CudaContext& context, CUfunction function,
              const KernelOptions& options, const KernelLimits& limits)
      : options_(options),
        limits_(limits),
        function_(function),
        launcher_(context, options.graphs, options.is_timed) {}

  absl::StatusOr<Geometry> ChooseGeometry(Geometry requested,
                                          const Arguments&) override {
    return CompleteGeometry(Given(requested), limits_);
  }

  const SharedKernelTime* time() const override { return launcher_.time(); }

  bool MayWriteThrough(size_t /*slot*/) const override { return true; }

  bool MayStoreAddress() const override {
    return options_.facts == nullptr || options_.facts->may_store_address;
  }

  absl::Status Launch(Stream& stream, Geometry geometry, const Arguments&,
                      DeviceAddress block) override {
    return Submit(stream, geometry, 1, block, {});
  }

  bool CanLaunchDirectly(const Arguments&, Completion) const override {
    return false;
  }

  absl::Status LaunchDirectly(Stream&, Geometry, const Arguments&,
                              Completion) override {
    return NotDirectly();
  }

 protected:
  static absl::Status NotDirectly() {
    return absl::FailedPreconditionError(
        "these arguments cannot travel with the kernel's launch");
  }

  // The sizes that the program or the user chose.
  Geometry Given(Geometry requested) const {
    const Geometry given =
        Overlay(Overlay(options_.compiled, requested), options_.defaults);
    return options_.compiled.workers == 0 ? FitWorkers(given, limits_) : given;
  }

  absl::Status Submit(Stream& stream, Geometry geometry, int gangs_per_block,
                      DeviceAddress block, absl::Span<const std::byte> packet) {
    const auto size = [](int value) { return static_cast<unsigned>(value); };
    return launcher_.Launch(
        static_cast<CudaStream&>(stream),
        {.function = function_,
         .blocks = size(geometry.gangs / gangs_per_block),
         .threads = {size(geometry.vector_length), size(geometry.workers),
                     size(gangs_per_block)},
         .block = block.value(),
         .packet = packet});
  }

  const KernelOptions options_;
  const KernelLimits limits_;

 private:
  const CUfunction function_;
  Launcher launcher_;
};

class RewrittenKernel : public PlainKernel {
 public:
  using PlainKernel::PlainKernel;

  absl::StatusOr<Geometry> ChooseGeometry(Geometry requested,
                                          const Arguments& arguments) override {
    const Geometry given = Given(requested);
    ASSIGN_OR_RETURN(Geometry geometry, CompleteGeometry(given, limits_));
    if (given.gangs == 0 && facts_.has_gang_loop) {
      geometry.gangs = gang_chooser_.Choose(
          Evaluate(facts_.useful_gangs, geometry, arguments),
          geometry.workers * geometry.vector_length,
          [&] { return HasRoom(geometry, arguments); });
    }
    return geometry;
  }

  bool MayWriteThrough(size_t slot) const override {
    return facts_.written.Contains(slot, 0);
  }

  absl::Status Launch(Stream& stream, Geometry geometry,
                      const Arguments& arguments,
                      DeviceAddress block) override {
    Packet packet;
    WriteForBlock(arguments, block, facts_.packet, packet);
    return SubmitPacket(stream, geometry, block, packet);
  }

  bool CanLaunchDirectly(const Arguments& arguments,
                         Completion completion) const override {
    return Plan(arguments, completion) != nullptr;
  }

  absl::Status LaunchDirectly(Stream& stream, Geometry geometry,
                              const Arguments& arguments,
                              Completion completion) override {
    const SharedPlan plan = Plan(arguments, completion);
    if (plan == nullptr) return NotDirectly();
    if (completion == Completion::kAwaited &&
        (plan->scratch_words() > 0 || IsWorthPolling(geometry))) {
      return LaunchWithSlot(stream, geometry, arguments, *plan);
    }
    Packet packet;
    plan->Write(arguments, DeviceAddress(), packet);
    if (!facts_.needs_block) packet.header.shared_words = 0;
    RETURN_IF_ERROR(SubmitPacket(stream, geometry, {}, packet));
    return completion == Completion::kAwaited ? stream.Synchronize()
                                              : absl::OkStatus();
  }

 private:
  using SharedPlan = std::shared_ptr<const PacketPlan>;

  bool HasRoom(Geometry geometry, const Arguments& arguments) const {
    const auto reach = Evaluate(facts_.reach, geometry, arguments);
    const bool only_reads_arguments =
        Plan(arguments, Completion::kQueued) != nullptr;
    return only_reads_arguments && reach && *reach >= 0 && *reach < kSafeReach;
  }

  int Packing(Geometry geometry) const {
    return facts_.packable ? GangsPerBlock(geometry, limits_) : 1;
  }

  SharedPlan FindOrMakePlan(const Arguments& arguments) const {
    const std::lock_guard lock(mutex_);
    if (last_plan_ == nullptr || !last_plan_->Suits(arguments)) {
      auto plan = PacketPlan::Make(arguments, facts_.written, facts_.packet);
      if (!plan) return nullptr;
      last_plan_ = std::make_shared<const PacketPlan>(*std::move(plan));
    }
    return last_plan_;
  }

  // Null if the launch can't be direct.
  SharedPlan Plan(const Arguments& arguments, Completion completion) const {
    SharedPlan plan = FindOrMakePlan(arguments);
    const bool may_use_scratch = completion == Completion::kAwaited &&
                                 options_.sync_slots != nullptr &&
                                 facts_.ending != ptx::Ending::kMayGoUnnoticed;
    if (plan && plan->scratch_words() > 0 && !may_use_scratch) plan.reset();
    return plan;
  }

  bool IsWorthPolling(Geometry geometry) const {
    return options_.sync_slots != nullptr &&
           facts_.ending == ptx::Ending::kReported &&
           geometry.gangs / Packing(geometry) <= kMaxPolledBlocks;
  }

  absl::Status LaunchWithSlot(Stream& stream, Geometry geometry,
                              const Arguments& arguments,
                              const PacketPlan& plan) {
    const SyncSlots::Lease lease = options_.sync_slots->Take();
    SyncSlot& slot = lease.slot;
    Packet packet;
    const auto first_values = plan.Write(arguments, slot.scratch(), packet);
    slot.Prepare(first_values, geometry.gangs / Packing(geometry),
                 packet.header);
    RETURN_IF_ERROR(SubmitPacket(stream, geometry, {}, packet));

    if (facts_.ending != ptx::Ending::kReported ||
        !slot.AwaitReport(kPatience)) {
      RETURN_IF_ERROR(stream.Synchronize());
      if (!slot.AwaitReport({})) {
        return absl::InternalError("a kernel ended without its report");
      }
    }
    plan.StoreResults(arguments, slot.Collect(first_values).data());
    return absl::OkStatus();
  }

  absl::Status SubmitPacket(Stream& stream, Geometry geometry,
                            DeviceAddress block, const Packet& packet) {
    return Submit(
        stream, geometry, Packing(geometry), block,
        {reinterpret_cast<const std::byte*>(&packet), facts_.packet.size()});
  }

  const ptx::KernelFacts& facts_ = *options_.facts;
  const GangChooser gang_chooser_{facts_, limits_};

  mutable std::mutex mutex_;
  mutable SharedPlan last_plan_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Kernel>> MakeCudaKernel(
    const CudaContext& context, CUfunction function,
    const KernelOptions& options) {
  const Driver& driver = context.driver();
  KernelLimits limits{.multiprocessors = context.attributes().multiprocessors};
  RETURN_IF_ERROR(CUDA_CALL(driver, cuFuncGetAttribute,
                            &limits.max_threads_per_block,
                            CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
  RETURN_IF_ERROR(CUDA_CALL(driver, cuOccupancyMaxPotentialBlockSize,
                            &limits.filling_blocks, &limits.filling_block_size,
                            function, nullptr, 0, 0));
  if (options.facts == nullptr) {
    return std::make_unique<PlainKernel>(context, function, options, limits);
  }
  return std::make_unique<RewrittenKernel>(context, function, options, limits);
}

}  // namespace libacc
