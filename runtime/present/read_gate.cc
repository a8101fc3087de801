#include "runtime/present/read_gate.h"

#include <thread>
#include <utility>

#include "runtime/base/thread_exit.h"
#include "runtime/base/thread_fence.h"

namespace libacc {

ReadGate::Writer::Writer(ReadGate& gate) : gate_(gate) {
  const Seat* const sole = gate.sole_writer_.load(std::memory_order_relaxed);
  if (!std::exchange(gate.has_been_written_, true)) {
    if (CanFenceAllThreads()) gate.sole_writer_ = &OwnSeat();
  } else if (sole != nullptr && sole != own_seat) {
    gate.sole_writer_ = nullptr;
    FenceAllThreads();
  }
  gate.writing_.store(true);
  for (const Seat* seat = all_seats.load(); seat != nullptr;
       seat = seat->next) {
    while (seat->reading.load() == &gate) std::this_thread::yield();
  }
}

void ReadGate::StandBack(Seat& seat) const {
  do {
    seat.reading.store(nullptr);
    while (writing_.load()) std::this_thread::yield();
    seat.reading.store(this);
  } while (writing_.load());
}

ReadGate::Seat& ReadGate::TakeSeat() {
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
}

}  // namespace libacc
