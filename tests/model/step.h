#ifndef TESTS_MODEL_STEP_H_
#define TESTS_MODEL_STEP_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace libacc::model {

// The host's copy of a byte, or the device's.
struct Place {
  static constexpr int kHost = -1;

  // Tells the device copies that a byte has in turn apart: work on a new one
  // does not race with work on an old one.
  int storage = kHost;
  size_t offset = 0;

  bool on_host() const { return storage == kHost; }
};

inline Place OnHost(size_t offset) { return {Place::kHost, offset}; }

// One thing that an operation does to memory.
struct Step {
  enum Effect : uint8_t {
    kTransfer,  // A copy that the program asked for.
    kDownload,  // The same from a device copy to its own host bytes.
    kPatch,     // A copy that the runtime makes for its own ends.
    kAdopt,     // A late parent's pointer may get a device address.
    kZero,
    kUndefine,
    kFill,
    kMix,
    kSum,
    kRead,
  };

  Effect effect = kRead;
  std::optional<Place> to;
  std::optional<Place> from;
  size_t size = 0;
  bool is_queued = true;  // Otherwise the calling thread does it at once.
};

using Steps = std::vector<Step>;

}  // namespace libacc::model

#endif  // TESTS_MODEL_STEP_H_
