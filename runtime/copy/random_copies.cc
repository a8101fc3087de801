#include "runtime/copy/random_copies.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <initializer_list>
#include <numeric>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "runtime/base/status.h"
#include "runtime/copy/copier.h"

namespace libacc {
namespace {

using Bytes = std::vector<uint8_t>;
using Stride = ptrdiff_t Shape::Dimension::*;

constexpr size_t kLongestSpan = size_t{512} << 10;
constexpr size_t kAllocationBytes = size_t{2} << 20;
constexpr size_t kGuardBytes = 64;

// SplitMix64, which is cheap to seed and the same with every library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
  }
  size_t Below(size_t bound) { return Next() % bound; }
  bool OneIn(size_t times) { return Below(times) == 0; }
  size_t OneOf(std::initializer_list<size_t> values) {
    return values.begin()[Below(values.size())];
  }
  Bytes Noise(size_t size) {
    Bytes bytes(RoundUp(size, 8));
    for (size_t i = 0; i < size; i += 8) {
      const uint64_t word = Next();
      std::memcpy(&bytes[i], &word, 8);
    }
    bytes.resize(size);
    return bytes;
  }
  void Shuffle(std::vector<size_t>& values) {
    for (size_t i = values.size(); i > 1; --i) {
      std::swap(values[i - 1], values[Below(i)]);
    }
  }

 private:
  uint64_t state_;
};

// Makes one side a section of an array whose dimensions lie in `order`.
void DrawStrides(Random& random, const std::vector<size_t>& order,
                 Stride stride_of, Shape& shape) {
  size_t inner_stride = shape.element_bytes;
  size_t extent = shape.element_bytes;
  for (const size_t i : order) {
    Shape::Dimension& d = shape.dimensions[i];
    const size_t stride =
        random.OneOf({extent, extent, extent + inner_stride,
                      extent + shape.element_bytes, extent + random.Below(9),
                      random.OneIn(3) ? RoundUp(extent, 512) : extent});
    d.*stride_of = static_cast<ptrdiff_t>(random.OneIn(6) ? -stride : stride);
    if (d.count <= 1) continue;
    inner_stride = stride;
    extent = stride * d.count;
  }
}

Shape DrawAnyShape(Random& random) {
  Shape shape = {random.OneIn(40) ? 1 + random.Below(3000)
                                  : random.OneOf({1, 2, 3, 4, 8, 8, 12, 16, 24,
                                                  32, 1 + random.Below(70)})};
  const size_t rank = random.Below(random.OneIn(12) ? kMaxRank + 1 : 5);
  size_t budget = random.OneIn(50) ? 2000 : 60;  // Elements.
  std::vector<size_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  for (size_t left = rank; left > 0; --left) {
    const size_t most = left == 1 ? budget : left == 2 ? 8 : left < 5 ? 4 : 2;
    const size_t count = 1 + random.Below(std::min(most, budget));
    budget /= count;
    shape.dimensions.push_back({random.OneIn(300) ? 0 : count});
  }

  random.Shuffle(order);
  DrawStrides(random, order, &Shape::Dimension::to_stride, shape);
  if (random.OneIn(3)) random.Shuffle(order);
  DrawStrides(random, order, &Shape::Dimension::from_stride, shape);

  const bool is_update = random.OneIn(3);
  for (Shape::Dimension& d : shape.dimensions) {
    if (is_update) d.from_stride = d.to_stride;
    if (random.OneIn(20)) d.from_stride /= 2;  // Reads overlap.
    if (random.OneIn(30)) d.from_stride = 0;
    if (random.OneIn(60)) d.to_stride = 0;
  }
  return shape;
}

// One side of a copy: its span, between guards.
struct Region {
  Bytes bytes;
  size_t first_element = 0;  // In `bytes`.
  size_t offset = 0;         // In the allocation, when it is on the device.
};

// Some spans touch an end of their allocation, where going beyond is an error.
Region DrawRegion(Random& random, Span span) {
  const size_t place = random.Below(4);
  const size_t before =
      place == 0 ? 0 : kGuardBytes + (random.OneIn(3) ? random.Below(16) : 0);
  const size_t size = before + span.size + (place == 1 ? 0 : kGuardBytes);
  return {.bytes = random.Noise(size),
          .first_element = before - span.lowest,
          .offset = place == 1 ? kAllocationBytes - size : 0};
}

void CopyElements(uint8_t* to, const uint8_t* from, const Shape& shape,
                  size_t dimension = 0) {
  if (dimension == shape.dimensions.size()) {
    std::memcpy(to, from, shape.element_bytes);
    return;
  }
  const Shape::Dimension& d = shape.dimensions[dimension];
  for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(d.count); ++i) {
    CopyElements(to + i * d.to_stride, from + i * d.from_stride, shape,
                 dimension + 1);
  }
}

struct Trial {
  Shape shape;
  Direction direction;
  Region to;
  Region from;
  Bytes expected;
};

Trial DrawTrial(Random& random) {
  Shape shape;
  Footprint footprint;
  do {
    shape = DrawAnyShape(random);
    footprint = *Measure(shape);
  } while (std::max(footprint.to.size, footprint.from.size) > kLongestSpan);

  Trial trial = {shape, static_cast<Direction>(random.Below(3)),
                 DrawRegion(random, footprint.to),
                 DrawRegion(random, footprint.from)};
  trial.expected = trial.to.bytes;
  if (footprint.bytes != 0) {
    CopyElements(&trial.expected[trial.to.first_element],
                 &trial.from.bytes[trial.from.first_element], shape);
  }
  return trial;
}

std::string Describe(const Trial& trial) {
  std::string text = absl::StrFormat("direction %d, %d-byte elements",
                                     static_cast<int>(trial.direction),
                                     trial.shape.element_bytes);
  for (const Shape::Dimension& d : trial.shape.dimensions) {
    absl::StrAppendFormat(&text, " {%d, %d, %d}", d.count, d.to_stride,
                          d.from_stride);
  }
  return text;
}

// A copier for each way to make a copy, all on one device.
class Rig {
 public:
  Rig(Device& device, DeviceAddress to, DeviceAddress from)
      : device_(device), to_(to), from_(from) {
    Add("the planner's choice", {}, {});
    Add("no fast paths", {.fast_paths = false}, {});
    for (const Strategy strategy : kStrategies) {
      Add(absl::StrFormat("path %d, method %d", static_cast<int>(strategy.path),
                          static_cast<int>(strategy.method)),
          {.copy_threads = 1},
          {.strategy = strategy, .smallest_slice = 256, .largest_slice = 4096});
    }
    Add("threads", {.copy_threads = 3},
        {.smallest_slice = 1024,
         .nanoseconds_per_thread = 1000,
         .nanoseconds_per_task = 50,
         .streamed_upload = 0,
         .streamed_download = 0});
  }

  absl::Status Check(Random& random) {
    const Trial trial = DrawTrial(random);
    if (trial.direction != Direction::kToDevice) {
      RETURN_IF_ERROR(Put(from_, trial.from));
    }
    for (Way& way : ways_) {
      if (way.strategy && !IsPossible(*way.strategy, {trial.direction}))
        continue;
      const Copier::Route route = {
          random.OneIn(2) ? QueueId::kSync : QueueId{1},
          random.OneIn(2) ? SeenBy::kLibacc : SeenBy::kProgram};
      absl::StatusOr<Bytes> actual = Run(way.copier, trial, route);
      if (actual.ok() && *actual == trial.expected) continue;
      return absl::InternalError(absl::StrFormat(
          "%s; %s; %s", Describe(trial), way.name,
          actual.ok() ? "wrong bytes" : actual.status().ToString()));
    }
    return absl::OkStatus();
  }

 private:
  struct Way {
    Way(Rig& rig, std::string name, const Settings& settings,
        const CopyTuning& tuning)
        : name(std::move(name)),
          strategy(tuning.strategy),
          copier(rig.device_, rig.queues_, rig.pool_, settings, tuning) {}

    std::string name;
    std::optional<Strategy> strategy;
    Copier copier;
  };

  void Add(std::string name, const Settings& settings,
           const CopyTuning& tuning) {
    ways_.emplace_back(*this, std::move(name), settings, tuning);
  }

  // Returns what the destination holds afterwards.
  absl::StatusOr<Bytes> Run(Copier& copier, const Trial& trial,
                            Copier::Route route) {
    const Region& to = trial.to;
    const Region& from = trial.from;
    const DeviceAddress device_to = to_ + to.offset + to.first_element;
    const DeviceAddress device_from = from_ + from.offset + from.first_element;
    Bytes result = to.bytes;

    if (trial.direction == Direction::kToHost) {
      RETURN_IF_ERROR(
          copier.Download(HostAddress(result.data()) + to.first_element,
                          device_from, trial.shape, route));
      if (!route.is_sync()) RETURN_IF_ERROR(queues_.Wait(route.queue));
      return result;
    }

    RETURN_IF_ERROR(Put(to_, to));
    Bytes source = from.bytes;
    RETURN_IF_ERROR(
        trial.direction == Direction::kToDevice
            ? copier.Upload(device_to,
                            HostAddress(source.data()) + from.first_element,
                            trial.shape, route)
            : copier.CopyWithin(device_to, device_from, trial.shape, route));
    // A synchronous copy has read its source by now.
    if (route.is_sync()) std::fill(source.begin(), source.end(), 0);
    RETURN_IF_ERROR(Await([&](Stream& stream) {
      return stream.Download(HostAddress(result.data()), to_ + to.offset,
                             result.size());
    }));
    return result;
  }

  absl::Status Put(DeviceAddress allocation, const Region& region) {
    return Await([&](Stream& stream) {
      return stream.Upload(allocation + region.offset,
                           HostAddress(region.bytes.data()),
                           region.bytes.size());
    });
  }

  absl::Status Await(absl::FunctionRef<absl::Status(Stream&)> work) {
    RETURN_IF_ERROR(queues_.Submit(QueueId::kSync, work));
    return queues_.Wait(QueueId::kSync);
  }

  Device& device_;
  const DeviceAddress to_;
  const DeviceAddress from_;
  Queues queues_{device_};
  Pool pool_{device_, queues_, {}};
  std::deque<Way> ways_;
};

}  // namespace

absl::Status CheckRandomCopies(Device& device, uint64_t first_seed,
                               uint64_t count) {
  ASSIGN_OR_RETURN(const DeviceAddress to, device.Allocate(kAllocationBytes));
  ASSIGN_OR_RETURN(const DeviceAddress from, device.Allocate(kAllocationBytes));
  const absl::Cleanup free = [&] {
    device.Free(to).IgnoreError();
    device.Free(from).IgnoreError();
  };

  Rig rig(device, to, from);
  for (uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    Random random(seed);
    if (const absl::Status status = rig.Check(random); !status.ok()) {
      return absl::InternalError(
          absl::StrFormat("seed %d: %s", seed, status.message()));
    }
  }
  return absl::OkStatus();
}

}  // namespace libacc
