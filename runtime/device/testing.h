// For the tests of devices and of what is built directly on them.

#ifndef RUNTIME_DEVICE_TESTING_H_
#define RUNTIME_DEVICE_TESTING_H_

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "absl/status/statusor.h"
#include "gtest/gtest.h"

#define ASSERT_OK(expression) ASSERT_EQ(expression, absl::OkStatus())
#define EXPECT_OK(expression) EXPECT_EQ(expression, absl::OkStatus())

namespace libacc {

// For set-up that the rest of a test can't do without.
template <typename T>
T Must(absl::StatusOr<T> result, const char* file = __builtin_FILE(),
       int line = __builtin_LINE()) {
  if (!result.ok()) {
    std::fprintf(stderr, "%s:%d: %s\n", file, line,
                 result.status().ToString().c_str());
    std::abort();
  }
  return *std::move(result);
}

}  // namespace libacc

#endif  // RUNTIME_DEVICE_TESTING_H_
