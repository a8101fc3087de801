// What the data environment tells the user: each error names both sides, the
// likely cause and the cure.

#ifndef RUNTIME_DATA_MESSAGES_H_
#define RUNTIME_DATA_MESSAGES_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "runtime/clause/clause.h"
#include "runtime/data/transaction.h"

namespace libacc {

// What the program asked for.
struct Request {
  const char* clause;  // "present", "self"
  HostRange range;
  const char* name = nullptr;
  bool creates = false;
};

inline Request RequestOf(const DataClause& clause) {
  return {Name(clause.action), clause.range, clause.name,
          Creates(clause.action)};
}

// "emulated device 0"
std::string Describe(DeviceId id);
// Its ranges, counts and origin.
std::string Describe(const Mapping& mapping);

// For a range that no mapping contains: "not present" or "partly present".
// `advice` is one more line.
absl::Status NotPresentError(LockedEnvironment& locked, const Request& request,
                             std::string_view advice = {});

// `status` is the pool's answer to a request for `bytes`. Other failures than a
// lack of memory are passed on.
absl::Status OutOfMemoryError(LockedEnvironment& locked, absl::Status status,
                              const Request& request, size_t bytes);

// For what only libacc's extensions of the rules make work.
absl::Status NotPortableError(const Request& request, std::string_view what,
                              std::string_view cure);

// The whole table, for acc_present_dump.
std::string DumpTable(DataEnvironment& environment);

}  // namespace libacc

#endif  // RUNTIME_DATA_MESSAGES_H_
