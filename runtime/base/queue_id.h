#ifndef RUNTIME_BASE_QUEUE_ID_H_
#define RUNTIME_BASE_QUEUE_ID_H_

namespace libacc {

// Names an activity queue of a device: an async number of the program, which
// is not negative, or one of these two.
enum class QueueId : int {
  kSync = -2,     // No async clause: the call returns when its work is done.
  kUnnamed = -1,  // A bare async clause, unless the default has been changed.
};

}  // namespace libacc

#endif  // RUNTIME_BASE_QUEUE_ID_H_
