// The entry points by which constructors and destructors announce device code.
// OpenMP shares them, so what is not libacc's goes on to libgomp.

#include <dlfcn.h>

#include <optional>
#include <utility>

#include "runtime/base/call_site.h"
#include "runtime/gcc/image.h"
#include "runtime/process/error.h"
#include "runtime/process/process.h"

namespace libacc::gcc {
namespace {

constexpr int kNvidiaTarget = 5;

struct Registration {
  unsigned version;
  const void* host_table;
  int target_type;
  const void* target_table;
};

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

// Nothing if the image is libgomp's.
std::optional<Image> DecodeOwn(const Registration& registration) {
  if (registration.target_type != kNvidiaTarget) return std::nullopt;
  Image image =
      OrFail(DecodeImage(registration.version, registration.host_table,
                         registration.target_table));
  if (IsOpenMp(image)) return std::nullopt;
  return image;
}

}  // namespace

extern "C" {

void GOMP_offload_register_ver(unsigned version, const void* host_table,
                               int target_type, const void* target_table) {
  LIBACC_ENTRY_POINT("loading of device code");
  const Registration registration = {version, host_table, target_type,
                                     target_table};
  if (std::optional<Image> image = DecodeOwn(registration)) {
    OrFail(Process::AddImage(target_table, *std::move(image)));
  } else {
    ForwardToLibgomp("GOMP_offload_register_ver", registration);
  }
}

void GOMP_offload_unregister_ver(unsigned version, const void* host_table,
                                 int target_type, const void* target_table) {
  LIBACC_ENTRY_POINT("unloading of device code");
  if (Process::HasImage(target_table)) {
    OrFail(Process::RemoveImage(target_table));
  } else {
    ForwardToLibgomp("GOMP_offload_unregister_ver",
                     {version, host_table, target_type, target_table});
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
