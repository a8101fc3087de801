#ifndef TESTS_MODEL_SHRINK_H_
#define TESTS_MODEL_SHRINK_H_

#include <functional>
#include <vector>

#include "tests/model/program.h"

namespace libacc::model {

// Programs that run in turn in one process. A fault may need several, since the
// runtime's pools and caches outlast each.
using History = std::vector<Program>;

// Drops programs, operations, clauses and queues for as long as `fails` holds,
// or until the time is up.
History Shrink(History history,
               const std::function<bool(const History&)>& fails,
               unsigned seconds);

}  // namespace libacc::model

#endif  // TESTS_MODEL_SHRINK_H_
