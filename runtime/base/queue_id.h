#ifndef RUNTIME_BASE_QUEUE_ID_H_
#define RUNTIME_BASE_QUEUE_ID_H_

namespace libacc {

// Names an activity queue of a device: an async number of the program, which
// is not negative, or one of the first two.
enum class QueueId : int {
  kSync = -2,  // No async clause: the call returns when its work is done.
  // What the program itself puts on the CUDA stream of acc_async_sync.
  kSyncStream = -4,
  // That of a bare async clause, until the program chooses another. It is an
  // ordinary number, too large to be used by chance.
  kInitialDefault = 1'000'000'000,
};

}  // namespace libacc

#endif  // RUNTIME_BASE_QUEUE_ID_H_
