// Turns the items and values of a site into clauses. It reads the program's
// pointers, but knows no device.

#ifndef RUNTIME_FACTS_DECODER_H_
#define RUNTIME_FACTS_DECODER_H_

#include <cstdint>
#include <forward_list>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "include/accx_facts.h"
#include "runtime/clause/compute.h"
#include "runtime/shape/shape.h"

namespace libacc::facts {

// The items that name no variable. A size of 0 is left to the runtime.
struct Options {
  int async = static_cast<int>(QueueId::kSync);
  absl::InlinedVector<int, 4> waits;
  bool waits_for_all = false;
  std::optional<int> wait_device;
  int gangs = 0;
  int workers = 0;
  int vector_length = 0;
  absl::InlinedVector<int, 2> device_types;
  std::optional<int> device_number;
  std::optional<int> default_async;
  bool on_host = false;
};

struct Clauses {
  // Two ways to satisfy `present(p)` of a pointer: data[index] is its target.
  struct PresentPointer {
    size_t index;
    HostRange pointer;
  };

  Options options;
  absl::InlinedVector<DataClause, 32> data;
  absl::InlinedVector<PointerClause, 16> pointers;
  absl::InlinedVector<UpdateClause, 8> updates;
  absl::InlinedVector<Translation, 32> translations;
  absl::InlinedVector<FirstPrivate, 2> firstprivates;
  absl::InlinedVector<Scratch, 2> scratch;
  absl::InlinedVector<PresentPointer, 2> present_pointers;
  absl::InlinedVector<size_t, 2> sections;  // Of `data`: accx_item_is_section.
  bool if_present = false;                  // Of host_data.
  bool is_unsettled = false;  // Whether SettleImplicit has anything to do.
  std::forward_list<Shape> shapes;  // That the clauses point at.
};

// `names` has a lasting name for each item. An error is kInvalidArgument for a
// bad value, or kUnimplemented for an item that the site can't have.
absl::Status Decode(const accx_site& site, absl::Span<const char* const> names,
                    const intptr_t* values, Clauses& clauses);

}  // namespace libacc::facts

#endif  // RUNTIME_FACTS_DECODER_H_
