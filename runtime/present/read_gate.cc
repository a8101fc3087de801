#include "runtime/present/read_gate.h"

#include <thread>
#include <utility>

#include "runtime/base/thread_exit.h"
#include "runtime/base/thread_fence.h"

namespace libacc {

namespace {

// So many fences take some times longer than one on every processor.
constexpr int kReadsBeforeQuiet = 4096;

// It rises before a thread first announces itself.
constinit std::atomic<int> taken_seats = 0;

}  // namespace

ReadGate::Writer::Writer(ReadGate& gate) : gate_(gate) {
  const Seat* const sole = gate.sole_writer_.load(std::memory_order_relaxed);
  if (sole != nullptr && sole != own_seat) {
    gate.sole_writer_ = nullptr;
    FenceAllThreads();
  }
  gate.writing_.store(true);
  // A reader that was inside already may yet make the gate quiet.
  do {
    if (gate.is_quiet_.load()) {
      gate.is_quiet_ = false;
      FenceAllThreads();
    }
    gate.AwaitReaders();
  } while (gate.is_quiet_.load());
  if (gate.writes_++ == 0 && CanFenceAllThreads())
    gate.sole_writer_ = &OwnSeat();
}

void ReadGate::AwaitReaders() const {
  if (own_seat != nullptr && taken_seats == 1) return;
  for (const Seat* seat = all_seats.load(); seat != nullptr;
       seat = seat->next) {
    while (seat->reading.load() == this) std::this_thread::yield();
  }
}

void ReadGate::EnterWithFence(Seat& seat) const {
  for (seat.reading.store(this); writing_.load(); seat.reading.store(this)) {
    seat.reading.store(nullptr);
    while (writing_.load()) std::this_thread::yield();
  }
  if (std::exchange(seat.writes_seen, writes_) != writes_) seat.reads_since = 0;
  if (++seat.reads_since == kReadsBeforeQuiet) {
    seat.reads_since = 0;
    if (CanFenceAllThreads()) is_quiet_ = true;
  }
}

ReadGate::Seat& ReadGate::TakeSeat() {
  ++taken_seats;
  Seat* seat = all_seats.load();
  while (seat != nullptr && seat->taken.exchange(true)) seat = seat->next;
  if (seat == nullptr) {
    seat = new Seat;
    seat->next = all_seats.load();
    while (!all_seats.compare_exchange_weak(seat->next, seat)) {
    }
  }
  AtThreadExit<LeaveSeat>(seat);
  own_seat = seat;
  return *seat;
}

void ReadGate::LeaveSeat(void* seat) {
  own_seat = nullptr;
  static_cast<Seat*>(seat)->taken.store(false);
  --taken_seats;
}

}  // namespace libacc
