// libacc_check.so. Its functions run before any constructor and inside the
// loader, so they use no C++ library.

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "runtime/check/release_hook.h"

namespace {

constinit std::atomic<LibaccReleaseHook> release_hook = nullptr;

// Any other model may allocate on first use.
#define STATIC_TLS [[gnu::tls_model("initial-exec")]] constinit thread_local
STATIC_TLS bool in_hook = false;
STATIC_TLS bool in_dlsym = false;

// The definition that this library hides.
template <typename Function>
class Next {
 public:
  constexpr explicit Next(const char* name) : name_(name) {}

  // Null for a call that dlsym makes while it looks for the function.
  Function* get() {
    if (function_ == nullptr && !in_dlsym) {
      in_dlsym = true;
      function_ = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name_));
      in_dlsym = false;
    }
    return function_;
  }

 private:
  const char* const name_;
  std::atomic<Function*> function_ = nullptr;
};

constinit Next<void(void*)> next_free("free");
constinit Next<void*(void*, size_t)> next_realloc("realloc");
constinit Next<int(void*, size_t)> next_munmap("munmap");

void Announce(void* begin, size_t bytes, const char* function,
              const void* return_address) {
  const LibaccReleaseHook hook = release_hook;
  if (hook == nullptr || in_hook || begin == nullptr) return;
  const int error = errno;
  in_hook = true;
  hook(begin, bytes, function, return_address);
  in_hook = false;
  errno = error;
}

void AnnounceBlock(void* block, const char* function,
                   const void* return_address) {
  if (release_hook == nullptr || block == nullptr) return;
  Announce(block, malloc_usable_size(block), function, return_address);
}

// A first lookup inside a later call of dlerror would free its message.
[[gnu::constructor]] void FindFunctions() {
  next_free.get();
  next_realloc.get();
  next_munmap.get();
}

}  // namespace

// libstdc++'s operator delete jumps here, so the return address is that of the
// program's `delete`.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" void free(void* block) noexcept {
  AnnounceBlock(block, "free", __builtin_return_address(0));
  if (const auto function = next_free.get()) function(block);
}

extern "C" void* realloc(void* block, size_t bytes) noexcept {
  AnnounceBlock(block, "realloc", __builtin_return_address(0));
  const auto function = next_realloc.get();
  return function != nullptr ? function(block, bytes) : nullptr;
}

extern "C" int munmap(void* begin, size_t bytes) noexcept {
  Announce(begin, bytes, "munmap", __builtin_return_address(0));
  const auto function = next_munmap.get();
  return function != nullptr ? function(begin, bytes) : -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void libacc_check_set_hook_v1(LibaccReleaseHook hook) { release_hook = hook; }
