#include "runtime/prof/callbacks.h"

namespace libacc {

Callbacks::Registration* Callbacks::Find(acc_event_t event,
                                         acc_callback callback) {
  for (Registration& registration : events_[event].registrations) {
    if (registration.callback.function == callback) return &registration;
  }
  return nullptr;
}

void Callbacks::Add(acc_event_t event, Callback callback) {
  const std::lock_guard lock(mutex_);
  if (Registration* const registration = Find(event, callback.function)) {
    ++registration->count;
    // A tool may call its own acc_register_library with the older names.
    if (callback.edition == Edition::kProf) {
      registration->callback.edition = Edition::kProf;
    }
  } else {
    callback.place = ++last_place_;
    events_[event].registrations.push_back({callback, 1});
  }
}

void Callbacks::Remove(acc_event_t event, acc_callback callback) {
  const std::lock_guard lock(mutex_);
  if (Registration* const registration = Find(event, callback)) {
    --registration->count;
  }
  std::erase_if(events_[event].registrations,
                [](const Registration& each) { return each.count == 0; });
}

void Callbacks::SetEnabled(acc_event_t event, acc_callback callback,
                           bool enabled) {
  const std::lock_guard lock(mutex_);
  if (callback == nullptr) {
    events_[event].enabled = enabled;
  } else if (Registration* const registration = Find(event, callback)) {
    registration->enabled = enabled;
  }
}

std::optional<Callback> Callbacks::Next(
    acc_event_t event, Order order, const std::optional<Callback>& previous) {
  const std::lock_guard lock(mutex_);
  std::optional<Callback> next;
  if (!events_[acc_ev_none].enabled || !events_[event].enabled) return next;
  const auto precedes = [order](const Callback& a, const Callback& b) {
    return order == Order::kOldestFirst ? a.place < b.place : a.place > b.place;
  };
  for (const auto& [callback, count, enabled] : events_[event].registrations) {
    if (enabled && (!previous || precedes(*previous, callback)) &&
        (!next || precedes(callback, *next))) {
      next = callback;
    }
  }
  return next;
}

}  // namespace libacc
