// `do concurrent` (2.17.2) as a nest of DO loops, which GCC can collapse:
//
//   do concurrent (i = 1:m, j = 1:n, i /= j)      do j = 1, n
//     a(i, j) = 0                                 do i = 1, m
//   end do                                        if (.not. (i /= j)) cycle
//                                                 a(i, j) = 0
//                                                 end do
//                                                 end do

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_DO_CONCURRENT_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_DO_CONCURRENT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/installed/compiler/source/fortran_context.h"

namespace libacc::source {

struct ConcurrentNest {
  // The first goes ahead of any loop directive, and the last after the loop.
  NewStatements opening;
  NewStatements loops;
  NewStatements closing;
  std::vector<std::string> indices;  // The outermost first.
  std::vector<Clause> locality;      // As private and reduction clauses.
};

enum class IndexOrder { kAsWritten, kContiguousInnermost };

// For the `do concurrent` at `statement`. Under a loop directive the indices
// are private; otherwise the nest declares its own.
absl::StatusOr<ConcurrentNest> MakeNest(const FortranContext& context,
                                        size_t statement, IndexOrder order,
                                        bool has_directive);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_DO_CONCURRENT_H_
