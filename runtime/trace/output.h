// Where diagnostics are written. Nothing here buffers or uses stdio, so a crash
// loses nothing and a forked child repeats nothing.

#ifndef RUNTIME_TRACE_OUTPUT_H_
#define RUNTIME_TRACE_OUTPUT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace libacc {

// Replaces %r with the rank, %p with the process id and %% with %. With neither
// %r nor %p, ranks after the first still get files of their own: "run.json"
// becomes "run.3.json".
std::string ExpandFileName(std::string_view pattern, int rank, int process_id);

// Creates or empties this process's file for `pattern`, and returns its
// descriptor. `setting` is named in the error.
absl::StatusOr<int> CreateOutputFile(std::string_view setting,
                                     std::string_view pattern);

// Returns false, with errno set, if not all of `text` could be written.
bool WriteAll(int descriptor, std::string_view text);

// Sends later reports to `descriptor` rather than to standard error.
void RedirectReports(int descriptor);

// Writes "libacc: ", `text` and a newline at once. Under MPI the prefix holds
// the rank: "libacc[3]: ".
void Report(std::string_view text);

}  // namespace libacc

#endif  // RUNTIME_TRACE_OUTPUT_H_
