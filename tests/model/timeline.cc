#include "tests/model/timeline.h"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace libacc::model {
namespace {

// From this many accesses on, an operation's further ones widen its earlier
// ones. That refuses a few good programs, and keeps the checks quick.
constexpr size_t kMostExactAccesses = 64;

bool MovesDataOrLaunches(const Step& step) {
  return step.is_queued &&
         (step.effect == Step::kTransfer || step.effect == Step::kDownload ||
          step.effect == Step::kMix || step.effect == Step::kSum);
}

Range Hull(Range a, Range b) {
  const size_t begin = std::min(a.begin, b.begin);
  return {begin, std::max(a.end(), b.end()) - begin};
}

}  // namespace

void Timeline::Wait(int waiter, int awaited) {
  const Clock passed = clocks_[awaited];
  if (waiter == kSync) {
    std::erase_if(running_, [&](const Access& access) {
      return access.time <= passed[access.queue];
    });
    return;
  }
  for (int queue = 0; queue < kQueueCount; ++queue) {
    clocks_[waiter][queue] = std::max(clocks_[waiter][queue], passed[queue]);
  }
}

void Timeline::WaitAll(int waiter) {
  for (int queue = 0; queue < kQueueCount; ++queue) Wait(waiter, queue);
}

bool Timeline::Add(int queue, const Steps& steps) {
  const bool drains = queue == kSync && std::any_of(steps.begin(), steps.end(),
                                                    MovesDataOrLaunches);
  const Clock now = queue == kSync ? Clock{} : clocks_[queue];
  std::vector<Access> queued;
  const auto note = [&](const Step& step, Place place, bool writes) {
    const Access access = {place.storage, {place.offset, step.size}, writes};
    if (!step.is_queued) return !Races(access, Clock{});
    if (drains) return true;
    if (queued.size() >= kMostExactAccesses) {
      for (auto other = queued.rbegin(); other != queued.rend(); ++other) {
        if (other->storage != access.storage || other->writes != writes)
          continue;
        other->range = Hull(other->range, access.range);
        return true;
      }
    }
    queued.push_back(access);
    return true;
  };
  for (const Step& step : steps) {
    if (step.to && !note(step, *step.to, true)) return false;
    if (step.from && !note(step, *step.from, false)) return false;
  }
  for (const Access& access : queued) {
    if (Races(access, now)) return false;
  }
  if (drains) WaitAll(kSync);
  if (queue == kSync) return true;
  const uint64_t time = ++clocks_[queue][queue];
  for (Access access : queued) {
    access.queue = queue;
    access.time = time;
    running_.push_back(access);
  }
  return true;
}

bool Timeline::Races(const Access& access, const Clock& clock) const {
  return std::any_of(running_.begin(), running_.end(),
                     [&](const Access& other) {
                       return other.storage == access.storage &&
                              (other.writes || access.writes) &&
                              other.range.Overlaps(access.range) &&
                              other.time > clock[other.queue];
                     });
}

std::vector<Range> Timeline::BeingDownloaded() const {
  std::vector<Range> ranges;
  for (const Access& access : running_) {
    if (access.storage == Place::kHost && access.writes) {
      ranges.push_back(access.range);
    }
  }
  return ranges;
}

}  // namespace libacc::model
