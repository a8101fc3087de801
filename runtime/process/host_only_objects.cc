#include "runtime/process/host_only_objects.h"

#include <cxxabi.h>
#include <sys/auxv.h>

#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "runtime/base/call_site.h"
#include "runtime/base/link_map.h"
#include "runtime/launch/loaded_objects.h"
#include "runtime/process/error.h"
#include "runtime/process/process.h"

namespace libacc {
namespace {

// The objects that need no second look. Thread-safe.
class Examined {
 public:
  static Examined& Get() {
    static auto* const examined = new Examined;
    return *examined;
  }

  bool Contains(const dl_phdr_info& object) {
    const std::lock_guard lock(mutex_);
    // Another may lie where an unloaded one did.
    if (std::exchange(unloads_, object.dlpi_subs) != object.dlpi_subs) {
      keys_.clear();
    }
    return keys_.contains(object.dlpi_phdr);
  }
  void Add(const void* key) {
    const std::lock_guard lock(mutex_);
    keys_.insert(key);
  }

 private:
  std::mutex mutex_;
  uint64_t unloads_ = 0;
  absl::flat_hash_set<const void*> keys_;
};

HostRange CodeOfExecutable() {
  HostRange code;
  ForEachSegmentAround(
      {HostAddress(getauxval(AT_ENTRY)), 1},
      [&](const dl_phdr_info& object, const Elf64_Phdr& segment) {
        code = {HostAddress(object.dlpi_addr + segment.p_vaddr),
                segment.p_memsz};
      });
  return code;
}

void Withdraw(void* handle) {
  if (Process::IsExiting()) return;
  abi::__cxa_finalize(handle);  // Its older static objects may use the globals.
  LIBACC_ENTRY_POINT("unloading of a library");
  const void* key = nullptr;
  ForEachSegmentAround({HostAddress(handle), 1},
                       [&](const dl_phdr_info& object, const Elf64_Phdr&) {
                         key = object.dlpi_phdr;
                       });
  OrFail(Process::RemoveImage(key));
}

void Adopt(HostOnlyObject object) {
  if (Process::HasImage(object.key)) return;
  OrFail(Process::AddImage(object.key, std::move(object.image)));
  // As for a static object of the library's, which dlclose destroys.
  for (void* const handle : object.handles) {
    abi::__cxa_atexit(Withdraw, handle, handle);
  }
}

}  // namespace

void AdoptHostOnlyObjects() {
  std::vector<HostOnlyObject> found;
  ForEachLoadedObject([&](const dl_phdr_info& object) {
    if (auto own = ReadHostOnlyObject(object)) found.push_back(*std::move(own));
  });
  for (HostOnlyObject& object : found) Adopt(std::move(object));
}

void AdoptHostOnlyCaller() {
  // That has been there from the start, so its calls take no lock.
  static const HostRange executable = CodeOfExecutable();
  const HostAddress caller(CallScope::Current().return_address);
  if (executable.Contains(caller)) return;

  const void* key = nullptr;
  std::optional<HostOnlyObject> found;
  ForEachSegmentAround({caller, 1},
                       [&](const dl_phdr_info& object, const Elf64_Phdr&) {
                         if (Examined::Get().Contains(object)) return;
                         key = object.dlpi_phdr;
                         found = ReadHostOnlyObject(object);
                       });
  if (found.has_value()) Adopt(*std::move(found));
  if (key != nullptr) Examined::Get().Add(key);
}

}  // namespace libacc
