// Settles what the compiler could say only of names, now that the addresses are
// known: two names may lead to the same bytes, and a pointer may lead nowhere.

#ifndef RUNTIME_FACTS_IMPLICIT_H_
#define RUNTIME_FACTS_IMPLICIT_H_

#include "absl/functional/function_ref.h"
#include "runtime/facts/decoder.h"

namespace libacc::facts {

using IsPresent = absl::FunctionRef<bool(HostRange)>;

// - An implicit pointer is dropped unless both of its ends will be present.
// - Data is `is_unwritten` only if no name of it is written. An implicit copy
//   of such data needs no copy back.
// - `present(p)` names the pointer itself if only that is present.
void SettleImplicit(Clauses& clauses, IsPresent is_present);

}  // namespace libacc::facts

#endif  // RUNTIME_FACTS_IMPLICIT_H_
