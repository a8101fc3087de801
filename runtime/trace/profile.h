#ifndef RUNTIME_TRACE_PROFILE_H_
#define RUNTIME_TRACE_PROFILE_H_

#include <array>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "runtime/base/call_site.h"
#include "runtime/trace/kernel_table.h"
#include "runtime/trace/observer.h"

namespace libacc {

// Adds up calls, bytes and the calling threads' time by source line.
//
// A directive has a row for each direction in which it moves data, and one for
// the rest of its time, which for a compute construct is mostly the kernel. No
// time is counted twice. Queued work costs its caller only the submission; the
// time that it runs shows under whatever waits for it. A second table has the
// kernels' own times.
class Profile : public Observer {
 public:
  using Clock = std::chrono::nanoseconds (*)();

  explicit Profile(Clock clock = Now) : clock_(clock), start_(clock()) {}

  void OnEvent(const Event& event) override;
  // Reports the table.
  void Finish() override;

  std::string Table();

 private:
  struct Totals {
    uint64_t calls = 0;
    uint64_t bytes = 0;
    std::chrono::nanoseconds time = {};

    void Add(const Totals& other);
  };
  // The site, what was done there, whether it was queued, and to which data.
  using Key =
      std::tuple<const Caller*, const void*, EventKind, bool, const char*>;
  // Threads are spread over shards so that they seldom share a lock, while
  // memory does not grow with their number.
  struct alignas(64) Shard {
    std::mutex mutex;
    absl::flat_hash_map<Key, Totals> totals;
  };

  void Record(const Event& event, size_t shard, std::chrono::nanoseconds time);

  const Clock clock_;
  const std::chrono::nanoseconds start_;
  std::array<Shard, 16> shards_;
  KernelTable kernels_;
};

}  // namespace libacc

#endif  // RUNTIME_TRACE_PROFILE_H_
