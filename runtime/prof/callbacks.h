#ifndef RUNTIME_PROF_CALLBACKS_H_
#define RUNTIME_PROF_CALLBACKS_H_

#include <array>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "include/acc_callback.h"

namespace libacc {

// The edition of the interface under whose name a callback was registered.
enum class Edition { kProf, kCallback };

struct Callback {
  acc_callback function = nullptr;
  Edition edition = Edition::kProf;
  uint64_t place = 0;  // Rises with each new registration.
};

// The callbacks that tools have registered for each event. A callback that is
// registered twice is still called once, and must be unregistered twice. Events
// run from acc_ev_none up to, but without, acc_ev_last. Thread-safe.
class Callbacks {
 public:
  enum class Order { kOldestFirst, kNewestFirst };

  void Add(acc_event_t event, Callback callback);
  void Remove(acc_event_t event, acc_callback callback);
  // A null callback stands for the whole event, and acc_ev_none for all events.
  // The three levels are switched independently.
  void SetEnabled(acc_event_t event, acc_callback callback, bool enabled);

  // The enabled callback that comes after `previous`, or the first one. Each
  // step looks at the list anew, since a callback may change it (5.5.1).
  std::optional<Callback> Next(acc_event_t event, Order order,
                               const std::optional<Callback>& previous);

 private:
  struct Registration {
    Callback callback;
    int count = 0;
    bool enabled = true;
  };
  struct ForEvent {
    std::vector<Registration> registrations;
    bool enabled = true;
  };

  // Requires mutex_.
  Registration* Find(acc_event_t event, acc_callback callback);

  std::mutex mutex_;
  uint64_t last_place_ = 0;
  std::array<ForEvent, acc_ev_last> events_;
};

}  // namespace libacc

#endif  // RUNTIME_PROF_CALLBACKS_H_
