#include "runtime/trace/nvtx.h"

#include <dlfcn.h>

#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

using Push = int (*)(const char* name);
using Pop = int (*)();

constinit thread_local int depth = 0;

class Nvtx : public Observer {
 public:
  Nvtx(Push push, Pop pop) : push_(push), pop_(pop) {}

  void OnEvent(const Event& event) override {
    if (event.phase == Phase::kBegin) {
      push_(depth++ == 0 ? Describe(CallScope::Current()).c_str()
                         : Name(event.kind));
    } else if (event.phase == Phase::kEnd && depth > 0) {
      --depth;
      pop_();
    }
  }

 private:
  const Push push_;
  const Pop pop_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Observer>> OpenNvtx() {
  // Recent CUDA toolkits have the first, older ones the second.
  for (const char* name : {"libnvtx3interop.so.1", "libnvToolsExt.so.1"}) {
    void* const library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) continue;
    const auto push = reinterpret_cast<Push>(dlsym(library, "nvtxRangePushA"));
    const auto pop = reinterpret_cast<Pop>(dlsym(library, "nvtxRangePop"));
    if (push != nullptr && pop != nullptr) {
      return std::make_unique<Nvtx>(push, pop);
    }
    dlclose(library);
  }
  return absl::UnavailableError(
      "LIBACC_NVTX needs libnvtx3interop.so.1 or libnvToolsExt.so.1; add the "
      "CUDA toolkit's library folder to LD_LIBRARY_PATH");
}

}  // namespace libacc
