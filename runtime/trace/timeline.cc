#include "runtime/trace/timeline.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "runtime/base/rank.h"
#include "runtime/trace/json.h"
#include "runtime/trace/open_spans.h"
#include "runtime/trace/output.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

using std::chrono::nanoseconds;

constexpr size_t kBufferBytes = size_t{64} << 10;

constinit thread_local OpenSpans<nanoseconds> begins;

// The format's unit. The clock is the machine's, so the timelines of the ranks
// on one machine line up.
std::string Microseconds(nanoseconds time) {
  return absl::StrFormat("%d.%03d", time.count() / 1000, time.count() % 1000);
}

std::string Arguments(const Event& event) {
  std::string arguments =
      absl::StrCat("\"site\":", JsonString(Describe(CallScope::Current())),
                   ",\"on\":", JsonString(Name(event.device_id, event.queue)));
  if (IsTransfer(event.kind)) {
    absl::StrAppend(&arguments, ",\"bytes\":", event.bytes);
    const std::string name =
        event.name != nullptr ? event.name : VariableAt(event.host);
    if (!name.empty()) {
      absl::StrAppend(&arguments, ",\"variable\":", JsonString(name));
    }
  } else if (event.kind == EventKind::kLaunch) {
    absl::StrAppendFormat(
        &arguments, R"(,"kernel":%s,"gangs":%d,"workers":%d,"vector":%d)",
        JsonString(event.kernel != nullptr ? event.kernel : ""), event.gangs,
        event.workers, event.vector_length);
  }
  return arguments;
}

}  // namespace

Timeline::Timeline(int descriptor)
    : process_id_(getpid()), descriptor_(descriptor) {
  std::string name = program_invocation_short_name;
  if (const std::optional<int> rank = WorldRank()) {
    absl::StrAppend(&name, " rank ", *rank);
  }
  // An array, because one that a crash has cut short lacks only its `]`.
  buffer_ = absl::StrFormat(
      "[\n"
      R"({"ph":"M","pid":%d,"name":"process_name","args":{"name":%s}})",
      process_id_, JsonString(name));
}

void Timeline::OnEvent(const Event& event) {
  const Time now = Now();
  if (event.phase == Phase::kBegin) {
    begins.Push(now);
    return;
  }
  if (event.kind == EventKind::kAllocate || event.kind == EventKind::kFree) {
    const std::lock_guard lock(mutex_);
    CountMemory(event, Now());  // Read under the lock, to be in order.
    return;
  }
  if (event.kind == EventKind::kFoundIdle) {
    const std::lock_guard lock(mutex_);
    EndPending(event, now);
    return;
  }
  const Time* const begin = event.phase == Phase::kEnd ? begins.Pop() : nullptr;
  if (begin == nullptr) return;
  const std::string arguments = Arguments(event);
  const CallSite site = CallScope::Current();
  const std::string name =
      begins.empty() && site.caller != nullptr
          ? absl::StrCat(event.kind == EventKind::kDeviceInit
                             ? Name(event.kind)
                             : site.caller->name,
                         " ", PositionOf(site).label)
          : Name(event.kind);

  const std::lock_guard lock(mutex_);
  AddSlice(ThreadTrack(), name, *begin, now, arguments);
  if (IsDeviceWork(event.kind) && event.queue != QueueId::kSync) {
    AddToQueue(event, *begin, now, arguments);
  } else if (CompletesQueuedWork(event)) {
    EndPending(event, now);
  }
  if (event.kind == EventKind::kDeviceShutdown) CountMemory(event, now);
}

void Timeline::Finish() {
  const std::lock_guard lock(mutex_);
  for (auto& [key, track] : queues_) EndPending(track, Now());
  buffer_ += "\n]\n";
  Flush();
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = -1;
}

int Timeline::ThreadTrack() {
  const auto [entry, is_new] =
      threads_.try_emplace(ThreadNumber(), next_track_);
  if (is_new) NameTrack(next_track_++, absl::StrCat("thread ", entry->first));
  return entry->second;
}

void Timeline::NameTrack(int track, std::string_view name) {
  AddRecord('M', track, "thread_name",
            absl::StrFormat(R"("args":{"name":%s})", JsonString(name)));
}

void Timeline::AddSlice(int track, std::string_view name, Time begin, Time end,
                        std::string_view arguments) {
  AddRecord(
      'X', track, name,
      absl::StrFormat(R"("ts":%s,"dur":%s,"args":{%s})", Microseconds(begin),
                      Microseconds(end - begin), arguments));
}

void Timeline::AddToQueue(const Event& event, Time begin, Time end,
                          std::string_view arguments) {
  QueueTrack& track = queues_[{event.device_id, event.queue}];
  if (track.id == 0) {
    track.id = next_track_++;
    NameTrack(track.id, Name(event.device_id, event.queue));
  }
  // Threads may submit at once, but the slices of a track must not overlap.
  begin = std::max(begin, track.last_end);
  if (!track.pending_since) {
    track.pending_since = begin;
    // Of two slices that begin together, Perfetto puts the first written
    // outside, and `pending` is written last.
    begin += nanoseconds(10);
  }
  track.last_end = std::max(begin, end);
  AddSlice(track.id, Name(event.kind), begin, track.last_end, arguments);
}

void Timeline::EndPending(const Event& event, Time end) {
  for (auto& [key, track] : queues_) {
    const auto [device, queue] = key;
    if (device == event.device_id &&
        (event.queue == queue || event.queue == QueueId::kSync)) {
      EndPending(track, end);
    }
  }
}

void Timeline::EndPending(QueueTrack& track, Time end) {
  if (!track.pending_since) return;
  track.last_end = std::max(track.last_end, end);
  AddSlice(track.id, "pending", *track.pending_since, track.last_end, "");
  track.pending_since.reset();
}

void Timeline::CountMemory(const Event& event, Time time) {
  const std::string name = Name(event.device_id) + " memory";
  size_t& bytes = bytes_in_use_[name];
  if (event.kind == EventKind::kAllocate) {
    bytes += event.bytes;
  } else if (event.kind == EventKind::kFree) {
    bytes -= std::min(bytes, event.bytes);
  } else {
    bytes = 0;
  }
  AddRecord('C', 0, name,
            absl::StrFormat(R"("ts":%s,"args":{"bytes":%d})",
                            Microseconds(time), bytes));
}

void Timeline::AddRecord(char phase, int track, std::string_view name,
                         std::string_view fields) {
  absl::StrAppendFormat(&buffer_,
                        ",\n"
                        R"({"ph":"%c","pid":%d,"tid":%d,"name":%s,%s})",
                        phase, process_id_, track, JsonString(name), fields);
  if (buffer_.size() >= kBufferBytes) Flush();
}

void Timeline::Flush() {
  if (descriptor_ >= 0 && !WriteAll(descriptor_, buffer_)) {
    Report(absl::StrCat("the timeline is cut short: ", std::strerror(errno)));
    close(descriptor_);
    descriptor_ = -1;
  }
  buffer_.clear();
}

}  // namespace libacc
