#include "runtime/base/link_map.h"

#include <span>

namespace libacc {

void ForEachLoadedObject(absl::FunctionRef<void(const dl_phdr_info&)> visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* visitor) {
        (*static_cast<decltype(visit)*>(visitor))(*object);
        return 0;
      },
      &visit);
}

void ForEachSegmentAround(
    HostRange range,
    absl::FunctionRef<void(const dl_phdr_info&, const Elf64_Phdr&)> visit) {
  ForEachLoadedObject([&](const dl_phdr_info& object) {
    for (const Elf64_Phdr& segment :
         std::span(object.dlpi_phdr, object.dlpi_phnum)) {
      const HostRange bytes = {HostAddress(object.dlpi_addr + segment.p_vaddr),
                               segment.p_memsz};
      if (bytes.Contains(range)) visit(object, segment);
    }
  });
}

bool IsLoaded(HostRange range, uint32_t permission) {
  bool is_loaded = false;
  ForEachSegmentAround(range, [&](const dl_phdr_info&, const Elf64_Phdr& part) {
    is_loaded |= part.p_type == PT_LOAD && (part.p_flags & permission) != 0;
  });
  return is_loaded;
}

uint64_t CountUnloadedObjects() {
  uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* result) {
        *static_cast<uint64_t*>(result) = object->dlpi_subs;
        return 1;  // Every object gives the same answer.
      },
      &count);
  return count;
}

}  // namespace libacc
