#ifndef RUNTIME_TRACE_TIMELINE_H_
#define RUNTIME_TRACE_TIMELINE_H_

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "runtime/trace/observer.h"

namespace libacc {

// Writes events in the JSON format of Chrome's tracing, which Perfetto opens.
//
// A thread's track holds its calls. A queue's track holds the submissions to
// it, within a "pending" slice that lasts until the program knows them to be
// complete; when they ran on the device is not known. Each device has a counter
// of the memory in use. Records go to the file as the buffer fills, so memory
// does not grow with the length of the run.
class Timeline : public Observer {
 public:
  // Takes over `descriptor`.
  explicit Timeline(int descriptor);

  void OnEvent(const Event& event) override;
  void Finish() override;

 private:
  using Time = std::chrono::nanoseconds;
  struct QueueTrack {
    int id = 0;
    std::optional<Time> pending_since;
    Time last_end = {};
  };

  // All of these require mutex_.
  int ThreadTrack();
  void NameTrack(int track, std::string_view name);
  void AddSlice(int track, std::string_view name, Time begin, Time end,
                std::string_view arguments);
  void AddToQueue(const Event& event, Time begin, Time end,
                  std::string_view arguments);
  void EndPending(const Event& event, Time end);
  void EndPending(QueueTrack& track, Time end);
  void CountMemory(const Event& event, Time time);
  void AddRecord(char phase, int track, std::string_view name,
                 std::string_view fields);
  void Flush();

  const int process_id_;
  std::mutex mutex_;
  int descriptor_;  // -1 when finished, or after a failed write.
  std::string buffer_;
  int next_track_ = 1;
  std::map<std::pair<DeviceId, QueueId>, QueueTrack> queues_;
  absl::flat_hash_map<int, int> threads_;
  absl::flat_hash_map<std::string, size_t> bytes_in_use_;
};

}  // namespace libacc

#endif  // RUNTIME_TRACE_TIMELINE_H_
