// What C++ adds to `update` directives: templates, members, references, `::`.

#include <accx.h>

#include <algorithm>
#include <string_view>

#include "tests/sections/cube.h"

// clang-format off
namespace {

template <typename T, int kWidth>
class View {
 public:
  explicit View(T (*rows)[kWidth]) : rows_(rows) {}

  template <int kColumn>
  void Fetch(int count) const {
#pragma acc update self(this->rows_[0:std::min<int>(count, kRows)][kColumn:1])
  }

  void FetchInLambda() {
    [this](auto first) {
#pragma acc update self(rows_[first:1][first:])
    }(2);
  }

 private:
  T (*rows_)[kWidth];
};

template <typename T, int kPlane>
struct Planes {
  static inline T (&plane)[kRows][kColumns] = cube[kPlane];
};

constexpr std::string_view kText = R"x(
#pragma acc update self(cube[0:1][0:1])
)x";

}  // namespace

int main() {
#pragma acc enter data create(cube)
  reset_bytes(cube, sizeof cube);
  View<int, kColumns> view(cube[1]);
  view.Fetch<4>(1'000);
  CHECK_FETCHED(i == 1 && k == 4);
  view.FetchInLambda();
  CHECK_FETCHED(i == 1 && j == 2 && k >= 2);
#pragma acc update self(Planes<int, 3>::plane[:][0], ::cube[::kPlanes - 4:1][:::kRows][1])
  CHECK_FETCHED((i == 3 && k == 0) || (i == 0 && k == 1));
  CHECK(kText == "\n#pragma acc update self(cube[0:1][0:1])\n");
}
