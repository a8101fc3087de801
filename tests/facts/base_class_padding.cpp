// A derived class may keep a member in the padding at its base's end. What the
// base does with itself must leave that member alone.

#include <openacc.h>

#include "tests/support/check.h"

namespace {

class Base {
 public:
  Base() {}  // NOLINT: with a constructor, its padding may be shared.

  template <typename Work>
  void InRegion(Work work) {
#pragma acc data copy(this[0 : 1])
    {
#pragma acc serial present(this[0 : 1])
      ++count;
      work();
    }
  }

  void Queue() {
#pragma acc serial async(1)
    ++count;
  }

  void Enter() {
#pragma acc enter data copyin(this[0 : 1])
  }

  void Fetch() {
#pragma acc update self(this[0 : 1])
  }

  void Exit() {
#pragma acc exit data copyout(this[0 : 1])
  }

  double value = 0;
  int count = 0;
};

struct Derived : Base {
  int in_padding = 0;
};

static_assert(sizeof(Derived) == sizeof(Base));

}  // namespace

int main() {
  Derived object;
  object.InRegion([&] {
    CHECK(acc_is_present(&object, sizeof object));
    object.in_padding = 1;
  });
  CHECK(object.count == 1 && object.in_padding == 1);

  object.Queue();
  object.in_padding = 2;
  acc_wait(1);
  CHECK(object.count == 2 && object.in_padding == 2);

  object.Enter();
  object.Queue();
  object.in_padding = 3;
  object.Fetch();
  CHECK(object.count == 3 && object.in_padding == 3);
  object.Exit();
  CHECK(object.in_padding == 3 && !acc_is_present(&object, 1));
}
