#include "runtime/process/host_only_objects.h"

#include <cxxabi.h>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>

#include "runtime/base/call_site.h"
#include "runtime/base/link_map.h"
#include "runtime/launch/loaded_objects.h"
#include "runtime/process/error.h"
#include "runtime/process/process.h"

namespace libacc {
namespace {

void Withdraw(void* key) {
  LIBACC_ENTRY_POINT("unloading of a library");
  OrFail(Process::RemoveImage(key));
}

void Adopt(HostOnlyObject& object) {
  if (Process::HasImage(object.key)) return;
  OrFail(Process::AddImage(object.key, std::move(object.image)));
  // As for a static object of the library's, which dlclose destroys.
  for (void* const handle : object.handles) {
    abi::__cxa_atexit(Withdraw, const_cast<void*>(object.key), handle);
  }
  if (!object.handles.empty()) Process::ExpectExit();
}

}  // namespace

void AdoptHostOnlyObjects() {
  static constinit std::atomic<uint64_t> loads_seen = 0;
  const uint64_t loads = CountLoadedObjects();
  if (loads == loads_seen) return;

  // Recursive, since a tool that hears of the globals may call libacc.
  static auto* const mutex = new std::recursive_mutex;
  const std::lock_guard lock(*mutex);
  bool has_all = true;
  for (HostOnlyObject& object : FindHostOnlyObjects()) {
    if (object.is_ready) Adopt(object);
    has_all &= object.is_ready;
  }
  if (has_all) loads_seen = loads;
}

}  // namespace libacc
