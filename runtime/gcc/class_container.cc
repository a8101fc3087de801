#include "runtime/gcc/class_container.h"

#include <cstdint>

#include "runtime/base/link_map.h"

namespace libacc::gcc {
namespace {

struct Container {
  uintptr_t object;
  uintptr_t table;
};

// How a type's table starts.
struct TypeTable {
  int32_t hash;
  size_t size;
  uintptr_t parent_table;
  uintptr_t initial_value;
  uintptr_t copy_procedure;
};

// The bytes may be ordinary data instead, which a queue or another thread is
// free to write meanwhile.
template <typename T>
__attribute__((no_sanitize("address", "thread"))) T Peek(HostAddress address) {
  T value;
  const auto* from = static_cast<const volatile char*>(address.pointer());
  for (size_t i = 0; i < sizeof value; ++i) {
    reinterpret_cast<char*>(&value)[i] = from[i];
  }
  return value;
}

// Rules out most numbers, without asking the loader.
bool MayBeAddress(uintptr_t value) {
  return value >= (1 << 16) && value < (uintptr_t{1} << 47);
}

// Whether the executable or a library has the bytes, with that permission.
bool IsLoaded(HostRange range, uint32_t permission) {
  bool is_loaded = false;
  ForEachSegmentAround(range, [&](const dl_phdr_info&, const Elf64_Phdr& part) {
    is_loaded |= part.p_type == PT_LOAD && (part.p_flags & permission) != 0;
  });
  return is_loaded;
}

}  // namespace

HostRange ObjectOf(HostRange bytes) {
  if (bytes.size != kClassContainerBytes) return {};
  const auto [object, table] = Peek<Container>(bytes.begin);
  if (!MayBeAddress(object) || !MayBeAddress(table) ||
      !IsLoaded({HostAddress(table), sizeof(TypeTable)}, PF_R)) {
    return {};
  }
  constexpr int32_t kHashLimit = 100'000'000;
  const auto type = Peek<TypeTable>(HostAddress(table));
  const bool is_table = type.hash > 0 && type.hash < kHashLimit &&
                        type.size < (uintptr_t{1} << 40) &&
                        IsLoaded({HostAddress(type.copy_procedure), 1}, PF_X);
  return is_table ? HostRange{HostAddress(object), type.size} : HostRange();
}

}  // namespace libacc::gcc
