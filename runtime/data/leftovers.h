// Data that is still in the table although its host memory has found another
// use, through no fault of the program's.

#ifndef RUNTIME_DATA_LEFTOVERS_H_
#define RUNTIME_DATA_LEFTOVERS_H_

#include <atomic>

#include "runtime/clause/clause.h"

namespace libacc {

class Transaction;

// The `s.p` that came along with `s.p[:n]` stays if the target leaves under
// another name, or if `s` was the compiler's temporary. Removes each one that a
// clause shows to be part of another variable now.
void DropDeadPointerMembers(Transaction& transaction,
                            const Directive& directive);

// Set while a front end watches data whose end its compiler does not announce.
inline constinit std::atomic<void (*)()> release_ended_data = nullptr;

// Comes before asking whether data is present, with no lock held.
inline void ReleaseEndedData() {
  if (const auto release = release_ended_data.load(std::memory_order_relaxed))
      [[unlikely]] {
    release();
  }
}

}  // namespace libacc

#endif  // RUNTIME_DATA_LEFTOVERS_H_
