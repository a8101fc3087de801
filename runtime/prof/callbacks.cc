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
  } else {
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

Callbacks::List Callbacks::Enabled(acc_event_t event) {
  const std::lock_guard lock(mutex_);
  List list;
  if (!events_[acc_ev_none].enabled || !events_[event].enabled) return list;
  for (const Registration& registration : events_[event].registrations) {
    if (registration.enabled) list.push_back(registration.callback);
  }
  return list;
}

}  // namespace libacc
