#include "runtime/base/link_map.h"

#include <span>

namespace libacc {
namespace {

struct Counts {
  uint64_t loads = 0;
  uint64_t unloads = 0;
};

Counts ReadCounts() {
  Counts counts;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* result) {
        *static_cast<Counts*>(result) = {object->dlpi_adds, object->dlpi_subs};
        return 1;  // Every object gives the same answer.
      },
      &counts);
  return counts;
}

}  // namespace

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

uint64_t CountLoadedObjects() { return ReadCounts().loads; }
uint64_t CountUnloadedObjects() { return ReadCounts().unloads; }

}  // namespace libacc
