#include "runtime/data/read_only.h"

#include "runtime/base/link_map.h"

namespace libacc {

bool IsReadOnly(HostAddress address) {
  bool is_constant = false;
  ForEachSegmentAround(
      {address, 1}, [&](const dl_phdr_info&, const Elf64_Phdr& segment) {
        is_constant |= segment.p_type == PT_GNU_RELRO ||
                       (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W));
      });
  return is_constant;
}

}  // namespace libacc
