// An empty std::vector and a zero-length slice go through the API and through
// directives. Right: zero bytes means no action and no error.
#include <vector>

#include "check.h"
int main() {
  std::vector<double> none, some(4);
  double* p = some.data();
  size_t n = none.size();
  acc_copyin(none.data(), 0);
  acc_create(p, 0);
#pragma acc enter data copyin(p[0:n])
#pragma acc update self(p[0:n])
#pragma acc exit data delete(p[0:n])
  acc_delete(none.data(), 0);
  CHECK(!acc_is_present(p, sizeof(double)));
}
