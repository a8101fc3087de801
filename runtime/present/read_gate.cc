#include "runtime/present/read_gate.h"

#include <pthread.h>

#include <thread>

namespace libacc {

ReadGate::Writer::Writer(ReadGate& gate) : gate_(gate) {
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
  // A key, unlike a thread_local object, outlasts the main thread's exit
  // handlers, which may still call libacc.
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, LeaveSeat);
    return created;
  }();

  Seat* seat = all_seats.load();
  while (seat != nullptr && seat->taken.exchange(true)) seat = seat->next;
  if (seat == nullptr) {
    seat = new Seat;
    seat->next = all_seats.load();
    while (!all_seats.compare_exchange_weak(seat->next, seat)) {
    }
  }
  pthread_setspecific(key, seat);
  own_seat = seat;
  return *seat;
}

void ReadGate::LeaveSeat(void* seat) {
  own_seat = nullptr;
  static_cast<Seat*>(seat)->taken.store(false);
}

}  // namespace libacc
