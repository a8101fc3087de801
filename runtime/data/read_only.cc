#include "runtime/data/read_only.h"

#include <link.h>

#include <algorithm>

#include "absl/types/span.h"

namespace libacc {
namespace {

bool IsConstant(const ElfW(Phdr) & segment) {
  return segment.p_type == PT_GNU_RELRO ||
         (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0);
}

int HoldsConstantAt(dl_phdr_info* object, size_t, void* address) {
  const uintptr_t offset = HostAddress(address).value() - object->dlpi_addr;
  return std::ranges::any_of(
      absl::MakeSpan(object->dlpi_phdr, object->dlpi_phnum),
      [&](const ElfW(Phdr) & segment) {
        return offset - segment.p_vaddr < segment.p_memsz &&
               IsConstant(segment);
      });
}

}  // namespace

bool IsReadOnly(HostAddress address) {
  return dl_iterate_phdr(HoldsConstantAt, address.pointer()) != 0;
}

}  // namespace libacc
