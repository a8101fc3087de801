// The `async` and `wait` clauses, as GCC passes them.

#ifndef RUNTIME_GCC_QUEUE_ARGUMENTS_H_
#define RUNTIME_GCC_QUEUE_ARGUMENTS_H_

#include <algorithm>
#include <cstdarg>

#include "absl/container/inlined_vector.h"
#include "include/openacc.h"
#include "runtime/process/directives.h"

namespace libacc::gcc {

using Waits = absl::InlinedVector<int, 4>;

inline Waits ReadWaits(int count, va_list* arguments) {
  Waits waits;
  for (int i = 0; i < count; ++i) waits.push_back(va_arg(*arguments, int));
  return waits;
}

// In a clause, a `wait` without queues arrives as acc_async_noval.
inline WaitClauses ToClauses(const Waits& waits) {
  const bool for_all = std::ranges::count(waits, acc_async_noval) > 0;
  return for_all ? WaitClauses{.for_all = true} : WaitClauses{.queues = waits};
}

}  // namespace libacc::gcc

// Declares `waits`, from the arguments that follow `count`.
#define LIBACC_READ_WAITS(waits, count)                   \
  va_list libacc_arguments;                               \
  va_start(libacc_arguments, count);                      \
  const ::libacc::gcc::Waits waits =                      \
      ::libacc::gcc::ReadWaits(count, &libacc_arguments); \
  va_end(libacc_arguments)

#endif  // RUNTIME_GCC_QUEUE_ARGUMENTS_H_
