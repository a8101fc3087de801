#include "runtime/queue/download_index.h"

#include "gtest/gtest.h"

namespace libacc {
namespace {

TEST(DownloadIndexTest, AnswersWithTheLastWriter) {
  const auto range = [](uintptr_t begin, uintptr_t end) {
    return HostRange::Between(HostAddress(begin), HostAddress(end));
  };
  DownloadIndex index;
  index.Add(range(10, 20), 1);
  index.Add(range(20, 30), 2);
  index.Add(range(40, 60), 3);
  index.Add(range(45, 50), 4);
  EXPECT_EQ(index.LastWriter(range(0, 10)), 0u);
  EXPECT_EQ(index.LastWriter(range(19, 20)), 1u);
  EXPECT_EQ(index.LastWriter(range(19, 21)), 2u);
  EXPECT_EQ(index.LastWriter(range(30, 40)), 0u);
  EXPECT_GE(index.LastWriter(range(59, 70)), 3u);
  EXPECT_EQ(index.LastWriter(range(46, 47)), 4u);
  index.ForgetThrough(2);
  EXPECT_EQ(index.size(), 1u);
}

}  // namespace
}  // namespace libacc
