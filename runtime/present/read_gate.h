#ifndef RUNTIME_PRESENT_READ_GATE_H_
#define RUNTIME_PRESENT_READ_GATE_H_

#include <atomic>
#include <cstdint>

#include "runtime/base/thread_local.h"

namespace libacc {

// A reader-writer lock whose readers write only to a cache line of their own,
// so that lookups scale with the number of threads.
//
// A reader announces itself and then looks for a writer; a writer announces
// itself and then waits for the readers. Both sections last nanoseconds. The
// caller keeps writers apart, and a thread reads through one gate at a time.
//
// The announcement needs a fence, which also keeps the processor from
// overlapping one lookup's cache misses with the next's. So readers go without
// it in two cases: a thread that has done all the writing so far, and every
// thread after a long run of reads. A writer ends either privilege with a fence
// on every processor.
class ReadGate {
 private:
  // One for each thread that has read. Never freed, but reused.
  struct alignas(128) Seat {
    std::atomic<const ReadGate*> reading = nullptr;
    std::atomic<bool> taken = true;
    Seat* next = nullptr;
    uint64_t writes_seen = 0;  // At its last fenced read,
    int reads_since = 0;       // and how many of those have seen the same.
  };

 public:
  class Reader {
   public:
    explicit Reader(const ReadGate& gate) : seat_(OwnSeat()) {
      seat_.reading.store(&gate, std::memory_order_relaxed);
      std::atomic_signal_fence(std::memory_order_seq_cst);
      if (gate.sole_writer_.load(std::memory_order_acquire) != &seat_ &&
          !gate.is_quiet_.load(std::memory_order_acquire)) {
        gate.EnterWithFence(seat_);
      }
    }
    ~Reader() { seat_.reading.store(nullptr, std::memory_order_release); }
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;

   private:
    Seat& seat_;
  };

  class Writer {
   public:
    explicit Writer(ReadGate& gate);
    ~Writer() { gate_.writing_.store(false, std::memory_order_release); }
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

   private:
    ReadGate& gate_;
  };

 private:
  static Seat& OwnSeat() {
    return own_seat != nullptr ? *own_seat : TakeSeat();
  }
  static Seat& TakeSeat();
  static void LeaveSeat(void* seat);
  // Returns with the seat announced and no writer inside.
  void EnterWithFence(Seat& seat) const;
  void AwaitReaders() const;

  static constinit inline std::atomic<Seat*> all_seats = nullptr;
  static constinit inline LIBACC_HOT_THREAD_LOCAL Seat* own_seat = nullptr;

  std::atomic<bool> writing_ = false;
  uint64_t writes_ = 0;
  mutable std::atomic<bool> is_quiet_ = false;  // No reader needs a fence.
  std::atomic<const Seat*> sole_writer_ = nullptr;
};

}  // namespace libacc

#endif  // RUNTIME_PRESENT_READ_GATE_H_
