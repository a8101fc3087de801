// Fortran descriptors that are variables of their own.
//
// `enter data` and `data` give such a descriptor a lasting device copy, which a
// kernel may point elsewhere. But many are temporaries on the stack, and GCC
// does not say when they die. So they stay out of the present table, where they
// would collide with whatever comes to lie there, and the device copy is used
// only while the host bytes are as they were.

#ifndef RUNTIME_GCC_DESCRIPTOR_COPIES_H_
#define RUNTIME_GCC_DESCRIPTOR_COPIES_H_

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "runtime/clause/compute.h"
#include "runtime/data/environment.h"

namespace libacc::gcc {

// A descriptor that is present needs no such copy, and is passed over.
void HoldDescriptors(DataEnvironment& environment,
                     absl::Span<const HostRange> descriptors);
enum class Holds { kOne, kAll };
void ReleaseDescriptors(DataEnvironment& environment,
                        absl::Span<const HostRange> descriptors, Holds holds);

// The lasting copies of one launch's descriptors, kept while this lives. Any
// other descriptor travels with the launch.
class DescriptorCopies {
 public:
  DescriptorCopies(DataEnvironment& environment,
                   absl::Span<const PointerCell> cells, QueueId queue);
  ~DescriptorCopies();
  DescriptorCopies(const DescriptorCopies&) = delete;
  DescriptorCopies& operator=(const DescriptorCopies&) = delete;

  absl::Span<const View> views() const { return views_; }

 private:
  DataEnvironment& environment_;
  absl::InlinedVector<View, 8> views_;
  absl::InlinedVector<SharedBlock, 8> blocks_;
};

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_DESCRIPTOR_COPIES_H_
