#ifndef RUNTIME_COPY_READ_AHEAD_H_
#define RUNTIME_COPY_READ_AHEAD_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/base/address.h"
#include "runtime/base/brief_mutex.h"
#include "runtime/memory/pool.h"
#include "runtime/memory/staging.h"
#include "runtime/queue/queues.h"

namespace libacc {

// Serves a run of small synchronous downloads from a few large ones.
//
// A download costs a round trip, next to which a few more kilobytes are free.
// So from the second download of a run on, it fetches an aligned window of the
// pool's slab around the bytes, and keeps it. Each download that a window
// serves earns credit for a larger one, so that little is wasted on scattered
// ones.
//
// A run ends, and its windows are dropped, when the queues' write epoch
// changes. The only writes that keep the epoch are reported to NoteWrite. The
// program may write exposed memory at any time, so that is never read through
// here.
class ReadAhead {
 public:
  ReadAhead(Queues& queues, Pool& pool, Staging& staging);

  // False if the caller has to download the bytes itself.
  absl::StatusOr<bool> Download(HostRange to, DeviceAddress from);

  // Called after the write has joined a batch of kSync.
  void NoteWrite(DeviceAddress to, HostRange from);

 private:
  struct Window {
    DeviceRange range;
    Staging::Buffer buffer;

    void* At(DeviceAddress address) const {
      return (buffer.host() + (address - range.begin)).pointer();
    }
  };
  // A window is kept only if this stood still while it was fetched.
  struct Version {
    uint64_t epoch = 0;
    uint64_t writes = 0;

    bool operator==(const Version&) const = default;
  };

  DeviceRange Widen(DeviceRange wanted, size_t window_bytes);
  // The window has no buffer if there is none to be had.
  absl::StatusOr<Window> Fetch(DeviceRange range);

  // These need the lock.
  void CatchUp();
  bool Serve(HostRange to, DeviceAddress from);
  size_t SpendCredit();
  void Keep(Window window);

  Queues& queues_;
  Pool& pool_;
  Staging& staging_;
  const size_t most_kept_bytes_;

  BriefMutex mutex_;  // Never held during a download.
  Version version_;
  // Set before any fetch. A write that finds it unset has joined its batch
  // before that, and so needs no lock.
  std::atomic<bool> in_run_ = false;
  size_t credit_ = 0;            // Bytes.
  std::vector<Window> windows_;  // Oldest first.
  size_t kept_bytes_ = 0;
};

}  // namespace libacc

#endif  // RUNTIME_COPY_READ_AHEAD_H_
