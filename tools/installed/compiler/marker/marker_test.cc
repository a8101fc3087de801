#include "tools/installed/compiler/marker/marker.h"

#include "gtest/gtest.h"

namespace libacc::marker {
namespace {

Marker Sample() {
  return {.directive = Directive::kUpdate,
          .file = "d\xc3\xa9j\xc3\xa0 vu/it's \"a\", b\\&!%.f90",
          .line = 42,
          .items = {{.clause = Clause::kCondition},
                    {.clause = Clause::kSelf,
                     .text = "t%u(:n, k)",
                     .path = {{.member = "u"},
                              {.subscripts = {{true, false, true, false},
                                              {false, true}}}}}}};
}

TEST(MarkerTest, SurvivesEncoding) {
  EXPECT_EQ(Decode(Encode(Sample())), Sample());
}

TEST(MarkerTest, TextIsPlainInEveryLiteral) {
  EXPECT_EQ(Encode(Sample()).find_first_of("'\"\\&!? \n\xc3"),
            std::string::npos);
}

TEST(MarkerTest, RefusesEveryTruncation) {
  const std::string text = Encode(Sample());
  for (size_t size = 0; size < text.size(); ++size) {
    EXPECT_EQ(Decode(text.substr(0, size)), std::nullopt) << size;
  }
}

}  // namespace
}  // namespace libacc::marker
