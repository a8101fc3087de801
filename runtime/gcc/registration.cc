// The entry points by which constructors and destructors announce device code.
// OpenMP shares them, so what is not libacc's goes on to libgomp.

#include "runtime/gcc/registration.h"

#include <dlfcn.h>
#include <sys/auxv.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

#include "runtime/base/call_site.h"
#include "runtime/base/link_map.h"
#include "runtime/gcc/constructors.h"
#include "runtime/gcc/image.h"
#include "runtime/process/error.h"
#include "runtime/process/process.h"
#include "runtime/process/thread_state.h"

namespace libacc::gcc {
namespace {

// How many libraries had been unloaded when an image last left. While the
// number stays the same, that image's library is still running its destructors.
constinit std::atomic<uint64_t> unloads_at_last_removal = UINT64_MAX;

// A library that was opened with RTLD_LOCAL hides its libgomp from RTLD_NEXT.
void ForwardToLibgomp(const char* name, const Registration& registration) {
  void* const libgomp = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (libgomp == nullptr) return;
  using Function = void (*)(unsigned, const void*, int, const void*);
  if (const auto function =
          reinterpret_cast<Function>(dlvsym(libgomp, name, "GOMP_4.5"))) {
    function(registration.version, registration.host_table,
             registration.target_type, registration.target_table);
  }
  dlclose(libgomp);
}

absl::StatusOr<Image> Decode(const Registration& registration) {
  return DecodeImage(registration.version, registration.host_table,
                     registration.target_table);
}

Owner Register(const Registration& registration) {
  if (registration.target_type != kNvidiaTarget) return Owner::kOpenMp;
  Image image = OrFail(Decode(registration));
  const Owner owner = OwnerOf(image);
  if (owner != Owner::kOpenMp &&
      !Process::HasImage(registration.target_table)) {
    OrFail(Process::AddImage(registration.target_table, std::move(image)));
    ThreadState::ReturnToOwnDevice();
  }
  return owner;
}

Owner Unregister(const Registration& registration) {
  if (!Process::HasImage(registration.target_table)) return Owner::kOpenMp;
  unloads_at_last_removal = CountUnloadedObjects();
  OrFail(Process::RemoveImage(registration.target_table));
  ThreadState::ReturnToOwnDevice();
  return OwnerOf(OrFail(Decode(registration)));
}

// The executable's constructors run after this one. A library's may run before
// it, or at any dlopen, so its image is looked for when a launch lacks it.
__attribute__((constructor)) void RegisterExecutable() {
  Dl_info first_in_scope;
  Dl_info own;
  if (dladdr(dlsym(RTLD_DEFAULT, "GOMP_offload_register_ver"),
             &first_in_scope) != 0 &&
      dladdr(&unloads_at_last_removal, &own) != 0 &&
      first_in_scope.dli_fbase == own.dli_fbase) {
    RegisterEarly(reinterpret_cast<const void*>(getauxval(AT_ENTRY)));
  }
}

}  // namespace

void RegisterEarly(const void* address) {
  const std::optional<Registration> found = FindRegistration(address);
  // What is wrong with an image is reported when its constructor runs.
  if (found.has_value() && unloads_at_last_removal != CountUnloadedObjects() &&
      Decode(*found).ok()) {
    Register(*found);
  }
}

extern "C" {

void GOMP_offload_register_ver(unsigned version, const void* host_table,
                               int target_type, const void* target_table) {
  LIBACC_ENTRY_POINT("loading of device code");
  const Registration registration = {version, host_table, target_type,
                                     target_table};
  if (Register(registration) != Owner::kOpenAcc) {
    ForwardToLibgomp("GOMP_offload_register_ver", registration);
  }
}

void GOMP_offload_unregister_ver(unsigned version, const void* host_table,
                                 int target_type, const void* target_table) {
  LIBACC_ENTRY_POINT("unloading of device code");
  const Registration registration = {version, host_table, target_type,
                                     target_table};
  if (Unregister(registration) != Owner::kOpenAcc) {
    ForwardToLibgomp("GOMP_offload_unregister_ver", registration);
  }
}

// GCC 5's images have no version.
void GOMP_offload_register(const void* host_table, int target_type,
                           const void* target_table) {
  GOMP_offload_register_ver(0, host_table, target_type, target_table);
}

void GOMP_offload_unregister(const void* host_table, int target_type,
                             const void* target_table) {
  GOMP_offload_unregister_ver(0, host_table, target_type, target_table);
}

}  // extern "C"
}  // namespace libacc::gcc
