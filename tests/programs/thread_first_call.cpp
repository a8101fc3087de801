// Fresh host threads use data that the main thread mapped, with no acc_init of
// their own. Right: all threads share the device's present table, whatever
// their first call is.
#include <thread>

#include "check.h"
static int a[16];
int main() {
  void* d = acc_copyin(a, sizeof a);
  std::thread([&] { CHECK(acc_deviceptr(a) == d); }).join();
  std::thread([] { CHECK(acc_is_present(a, sizeof a)); }).join();
  std::thread([] { acc_update_self(a, sizeof a); }).join();
  std::thread([] { acc_delete(a, sizeof a); }).join();
  CHECK(!acc_is_present(a, sizeof a));
}
