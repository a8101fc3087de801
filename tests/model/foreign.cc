#include "tests/model/foreign.h"

#include <dlfcn.h>
#include <openacc.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>

namespace libacc::model {
namespace {

bool IsCuda() { return acc_get_device_type() == acc_device_nvidia; }

template <typename... Arguments>
void CallDriver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  auto* const function =
      reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  const int result = function != nullptr ? function(arguments...) : -1;
  if (result == 0) return;
  std::fprintf(stderr, "%s failed with %d\n", name, result);
  std::_Exit(1);
}

}  // namespace

void ForeignCopy(void* to, const void* from, size_t size) {
  if (!IsCuda()) {
    // Not memcpy, which TSan watches: a real device's accesses are no thread's,
    // and libacc may read, and discard, the bytes around those that it wants.
    for (size_t i = 0; i < size; ++i) {
      static_cast<volatile char*>(to)[i] = static_cast<const char*>(from)[i];
    }
    return;
  }
  CallDriver("cuMemcpy", to, from, size);
  ForeignWait(nullptr);
}

void ForeignWait(void* stream) { CallDriver("cuStreamSynchronize", stream); }

void HoldContext() {
  if (!IsCuda()) return;
  acc_init(acc_device_nvidia);
  void* context = nullptr;
  CallDriver("cuDevicePrimaryCtxRetain", &context,
             acc_get_device_num(acc_device_nvidia));
}

void PinHostMemory(void* memory, size_t size) {
  if (!IsCuda()) return;
  constexpr unsigned kPortable = 1;
  acc_init(acc_device_nvidia);
  CallDriver("cuMemHostRegister_v2", memory, size, kPortable);
}

}  // namespace libacc::model
