#include "runtime/copy/transfer.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "runtime/base/status.h"
#include "runtime/shape/host_copy.h"
#include "runtime/shape/slices.h"

namespace libacc {
namespace {

Side HostSide(Direction direction) {
  return direction == Direction::kToDevice ? Side::kFrom : Side::kTo;
}

// The host bytes that an upload or a download spans.
HostRange HostSpan(Ends ends, const Layout& layout) {
  const Side side = HostSide(ends.direction);
  const Span span = layout.span(side);
  const HostAddress base(side == Side::kTo ? ends.to : ends.from);
  return {base + span.lowest, span.size};
}

size_t StagedBytes(Method method, const Layout& layout) {
  return method == Method::kWide ? layout.span(Side::kFrom).size
                                 : layout.bytes();
}

// Whether the copy must be complete when its call returns, however it is done.
bool MustComplete(Direction direction, Path path, CopyRoute route) {
  if (path == Path::kDirect) return route.is_sync();
  // The program may wait for the stream itself, and nobody would unpack.
  if (direction == Direction::kToHost) {
    return route.is_sync() || !route.is_private();
  }
  return route.is_sync() && !route.is_private();
}

}  // namespace

struct Transfers::Packing {
  int threads = 1;
  size_t task_bytes = 0;
  Stores stores = Stores::kCached;
};

struct Transfers::Pipeline {
  Method method;
  Ends ends;
  QueueId queue;
  Packing packing;
  size_t depth;  // The most slices in flight.
  std::deque<Ticket> in_flight;
};

Transfers::Transfers(Device& device, Queues& queues, Staging& staging,
                     KernelGate& gate, const Settings& settings,
                     const CopyTuning& tuning)
    : device_(device),
      queues_(queues),
      staging_(staging),
      gate_(gate),
      fast_paths_(settings.fast_paths),
      tuning_(tuning),
      limits_(device.copy_limits()),
      team_(settings.copy_threads) {}

absl::Status Transfers::Copy(Ends ends, const Layout& layout, CopyRoute route) {
  if (layout.row_bytes == 0) return absl::OkStatus();
  if (IsNested(layout)) return CopyNested(ends, layout, route);

  // Rows that may overlap must not be written at the same time.
  Layout part = layout;
  const Layout::Dimension outer = part.dimensions.back();
  part.dimensions.pop_back();
  for (size_t i = 0; i < outer.count; ++i) {
    RETURN_IF_ERROR(Copy({ends.direction, ends.to + i * outer.to_stride,
                          ends.from + i * outer.from_stride},
                         part, route));
  }
  return absl::OkStatus();
}

absl::Status Transfers::CopyNested(Ends ends, const Layout& layout,
                                   CopyRoute route) {
  const Conditions conditions = ConditionsOf(ends, layout, route);
  const auto [path, method] = Choose(layout, conditions);

  if (path == Path::kDirect) {
    RETURN_IF_ERROR(CopyDirectly(method, ends, layout, route.queue));
  } else {
    // Packing reads the source now, but the program's own work on the stream
    // may have yet to write it.
    if (ends.direction == Direction::kToDevice &&
        (conditions.host_is_pinned ||
         (!route.is_sync() && queues_.IsShared(route.queue)))) {
      RETURN_IF_ERROR(queues_.Wait(route.queue));
    }
    RETURN_IF_ERROR(CopyStaged(method, ends, layout, route));
  }
  if (!MustComplete(ends.direction, path, route)) return absl::OkStatus();
  return queues_.Wait(route.queue);
}

Conditions Transfers::ConditionsOf(Ends ends, const Layout& layout,
                                   CopyRoute route) {
  Conditions conditions = {.direction = ends.direction,
                           .max_pitch = limits_.max_pitch,
                           .may_stage = fast_paths_ && staging_.limit() != 0,
                           .may_use_kernel = fast_paths_};
  if (ends.direction == Direction::kWithinDevice || !conditions.may_stage) {
    return conditions;
  }
  conditions.host_is_pinned = device_.IsPinned(HostSpan(ends, layout));
  conditions.threads = PlanPacking(layout, ends.direction).threads;
  // The driver blocks on ordinary memory, which would stall the other queues.
  // But it downloads faster than one core that unpacks afterwards.
  const bool unpacks_alone =
      ends.direction == Direction::kToHost && team_.size() == 1;
  conditions.may_go_direct =
      conditions.host_is_pinned || route.is_sync() || unpacks_alone ||
      MustComplete(ends.direction, Path::kStaged, route) ||
      queues_.IsShared(route.queue);
  return conditions;
}

Strategy Transfers::Choose(const Layout& layout, Conditions conditions) {
  if (tuning_.strategy.has_value()) {
    Conditions lenient = conditions;
    lenient.may_go_direct = true;
    if (IsPossible(*tuning_.strategy, lenient)) return *tuning_.strategy;
  }
  const Strategy best = ChooseStrategy(layout, conditions);
  if (best.method != Method::kKernel || gate_.is_open()) return best;

  conditions.may_use_kernel = false;
  const Strategy plain = ChooseStrategy(layout, conditions);
  return gate_.Admits(EstimateNanoseconds(plain, layout, conditions) -
                      EstimateNanoseconds(best, layout, conditions))
             ? best
             : plain;
}

Transfers::Packing Transfers::PlanPacking(const Layout& layout,
                                          Direction direction) const {
  const double time = PackingNanoseconds(layout, HostSide(direction));
  const double bytes = static_cast<double>(layout.bytes());
  const size_t streamed = direction == Direction::kToDevice
                              ? tuning_.streamed_upload
                              : tuning_.streamed_download;
  return {
      .threads = static_cast<int>(std::clamp<double>(
          time / tuning_.nanoseconds_per_thread, 1, team_.size())),
      .task_bytes = RoundUp(
          static_cast<size_t>(bytes * tuning_.nanoseconds_per_task / time) + 1,
          64),
      .stores =
          layout.bytes() >= streamed ? Stores::kStreaming : Stores::kCached,
  };
}

size_t Transfers::SliceBytes(size_t staged_bytes, int threads) const {
  const double mean = std::sqrt(static_cast<double>(staged_bytes) *
                                static_cast<double>(tuning_.smallest_slice));
  const size_t preferred =
      std::max(static_cast<size_t>(mean), tuning_.smallest_slice);
  return RoundUp(std::min({preferred, tuning_.largest_slice,
                           tuning_.largest_slice_per_thread * threads,
                           std::max<size_t>(staging_.limit() / 8, 1)}),
                 Device::kAlignment);
}

absl::Status Transfers::CopyDirectly(Method method, Ends ends,
                                     const Layout& layout, QueueId queue) {
  const bool is_queued = queue != QueueId::kSync;
  const bool is_download = ends.direction == Direction::kToHost;
  if (is_queued && ends.direction != Direction::kWithinDevice) {
    // The stream knows nothing of bytes that are still to be unpacked.
    RETURN_IF_ERROR(queues_.SettleDownloads(HostSpan(ends, layout),
                                            Queues::Downloads::kStaged));
  }
  const auto work = [&](Submission& submission) {
    if (is_queued && is_download) {
      submission.OnCompletion(HostSpan(ends, layout), nullptr);
    }
    Stream& stream = submission.stream();
    absl::Status status = CopyOnStream(stream, method, ends, layout, limits_);
    const bool refused_pitch = absl::IsInvalidArgument(status) &&
                               method == Method::kBoxes &&
                               ends.direction == Direction::kWithinDevice;
    if (!refused_pitch) return status;
    return CopyOnStream(stream, fast_paths_ ? Method::kKernel : Method::kRows,
                        ends, layout, limits_);
  };
  const Effect effect =
      is_download ? Effect::kKeepsEpoch : Effect::kWritesDevice;
  return queues_.Enqueue(queue, effect, work).status();
}

absl::Status Transfers::CopyStaged(Method method, Ends ends,
                                   const Layout& layout, CopyRoute route) {
  if (ends.direction == Direction::kToDevice) {
    RETURN_IF_ERROR(route.is_sync()
                        ? queues_.WaitForBusy()
                        : queues_.SettleDownloads(HostSpan(ends, layout)));
  }
  const Packing packing = PlanPacking(layout, ends.direction);
  const size_t slice_bytes =
      SliceBytes(StagedBytes(method, layout), packing.threads);
  const Slices slices(layout, slice_bytes,
                      method == Method::kWide ? Slices::Size::kSourceSpan
                                              : Slices::Size::kBytes);

  // Earlier uploads keep their buffers until someone waits, and a launch that
  // polls for its own end does not. Pinning more would cost far more than this.
  if (route.is_sync() && slices.count() > 1) RETURN_IF_ERROR(queues_.Flush());

  Pipeline pipeline = {.method = method,
                       .ends = ends,
                       .queue = route.queue,
                       .packing = packing,
                       .depth = tuning_.slices_in_flight};
  const bool unpacks_now = ends.direction == Direction::kToHost &&
                           MustComplete(ends.direction, Path::kStaged, route);
  if (!route.is_sync() && !unpacks_now) {
    // Run ahead of the device, but leave some staging for other queues.
    pipeline.depth =
        std::max(pipeline.depth, staging_.limit() / 4 * 3 / slice_bytes);
  }
  for (size_t i = 0; i < slices.count(); ++i) {
    if (!pipeline.in_flight.empty()) {
      RETURN_IF_ERROR(queues_.Mark(pipeline.in_flight.back()));
    }
    RETURN_IF_ERROR(CopySlice(pipeline, slices[i]));
    // With the pipeline full, the helpers can wake while the device works.
    if (unpacks_now && i + 1 == std::min(pipeline.depth, slices.count())) {
      team_.Alert(packing.threads);
    }
  }
  // Unpack each slice while the next arrives. The caller waits for the last.
  for (; unpacks_now && pipeline.in_flight.size() > 1;
       pipeline.in_flight.pop_front()) {
    RETURN_IF_ERROR(queues_.Await(pipeline.in_flight.front()));
  }
  return absl::OkStatus();
}

absl::Status Transfers::CopySlice(Pipeline& pipeline, const Layout& slice) {
  ASSIGN_OR_RETURN(Staging::Buffer buffer,
                   LeaseFor(pipeline, StagedBytes(pipeline.method, slice)));
  if (!buffer) {
    RETURN_IF_ERROR(
        CopyDirectly(Method::kBoxes, pipeline.ends, slice, pipeline.queue));
    // The caller counts on the source having been read.
    return pipeline.queue == QueueId::kSync ? queues_.Wait(pipeline.queue)
                                            : absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const Ticket ticket,
                   pipeline.ends.direction == Direction::kToDevice
                       ? UploadSlice(pipeline, slice, std::move(buffer))
                       : DownloadSlice(pipeline, slice, std::move(buffer)));
  pipeline.in_flight.push_back(ticket);
  return absl::OkStatus();
}

// Empty only if the pipeline holds no buffer that it could wait for.
absl::StatusOr<Staging::Buffer> Transfers::LeaseFor(Pipeline& pipeline,
                                                    size_t bytes) {
  std::deque<Ticket>& in_flight = pipeline.in_flight;
  if (in_flight.size() >= tuning_.slices_in_flight &&
      in_flight.size() < pipeline.depth) {
    // Reusing a buffer is far cheaper than pinning another.
    ASSIGN_OR_RETURN(const bool passed, queues_.Passed(in_flight.front()));
    if (passed) in_flight.pop_front();
  }
  for (;; in_flight.pop_front()) {
    if (in_flight.size() < pipeline.depth) {
      ASSIGN_OR_RETURN(Staging::Buffer buffer, staging_.Lease(bytes));
      if (buffer || in_flight.empty()) return buffer;
    }
    RETURN_IF_ERROR(queues_.Await(in_flight.front()));
  }
}

absl::StatusOr<Ticket> Transfers::UploadSlice(const Pipeline& pipeline,
                                              const Layout& slice,
                                              Staging::Buffer buffer) {
  const HostAddress from(pipeline.ends.from);
  Pack(buffer.host(), from, PackedOn(Side::kTo, slice), pipeline.packing);

  const DeviceAddress to(pipeline.ends.to);
  Ends ends = Ends::Of(to, buffer.host());
  if (pipeline.method == Method::kKernel) ends = Ends::Of(to, buffer.device());
  return queues_.Enqueue(
      pipeline.queue, Effect::kWritesDevice, [&](Submission& submission) {
        submission.OnCompletion({}, [buffer = std::move(buffer)] {});
        return CopyOnStream(submission.stream(), pipeline.method, ends,
                            PackedOn(Side::kFrom, slice), limits_);
      });
}

absl::StatusOr<Ticket> Transfers::DownloadSlice(const Pipeline& pipeline,
                                                const Layout& slice,
                                                Staging::Buffer buffer) {
  Layout fetched;
  Layout unpacked;
  if (pipeline.method == Method::kWide) {
    const Span span = slice.span(Side::kFrom);
    fetched.from_offset = span.lowest;
    fetched.row_bytes = span.size;
    unpacked = slice;
    unpacked.from_offset -= span.lowest;
  } else {
    fetched = PackedOn(Side::kTo, slice);
    unpacked = PackedOn(Side::kFrom, slice);
  }

  const DeviceAddress from(pipeline.ends.from);
  const Ends ends =
      pipeline.method == Method::kKernel ? Ends::Of(buffer.device(), from)
                                         : Ends::Of(buffer.host(), from);
  auto unpack = [this, to = HostAddress(pipeline.ends.to),
                 buffer = std::move(buffer), layout = std::move(unpacked),
                 packing = pipeline.packing] {
    Pack(to, buffer.host(), layout, packing);
  };
  return queues_.Enqueue(
      pipeline.queue, Effect::kKeepsEpoch, [&](Submission& submission) {
        submission.OnCompletion(HostSpan(pipeline.ends, slice),
                                std::move(unpack));
        return CopyOnStream(submission.stream(), pipeline.method, ends, fetched,
                            limits_);
      });
}

void Transfers::Pack(HostAddress to, HostAddress from, const Layout& layout,
                     const Packing& packing) {
  if (packing.threads == 1) return CopyOnHost(to, from, layout, packing.stores);
  const Slices tasks(layout, packing.task_bytes);
  team_.ParallelFor(tasks.count(), packing.threads, [&](size_t i) {
    CopyOnHost(to, from, tasks[i], packing.stores);
  });
}

}  // namespace libacc
