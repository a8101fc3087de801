#include "runtime/gcc/class_container.h"

#include <dlfcn.h>

#include <cstdint>
#include <optional>

#include "runtime/base/link_map.h"
#include "runtime/gcc/descriptor.h"

namespace libacc::gcc {
namespace {

using TypeTable = GfortranTypeTable;

// Rules out most numbers.
bool MayBeAddress(uintptr_t value) {
  return value >= (1 << 16) && value < (uintptr_t{1} << 47);
}

// Rules out sizes and the heap, without taking the loader's lock.
bool MayBeLoaded(HostAddress address) {
#if __GLIBC_PREREQ(2, 35)
  dl_find_object object;
  return _dl_find_object(address.pointer(), &object) == 0;
#else
  return MayBeAddress(address.value());
#endif
}

std::optional<TypeTable> ReadTable(uintptr_t address) {
  const HostAddress table(address);
  if (!MayBeLoaded(table) || !IsLoaded({table, sizeof(TypeTable)}, PF_R)) {
    return std::nullopt;
  }
  const TypeTable type = {
      ReadUnchecked<int32_t>(table),
      ReadUnchecked<size_t>(table + offsetof(TypeTable, size)),
      ReadUnchecked<uintptr_t>(table + offsetof(TypeTable, parent_table)),
      ReadUnchecked<uintptr_t>(table + offsetof(TypeTable, initial_value)),
      ReadUnchecked<uintptr_t>(table + offsetof(TypeTable, copy_procedure))};
  constexpr int32_t kHashLimit = 100'000'000;
  if (type.hash <= 0 || type.hash >= kHashLimit ||
      type.size >= (size_t{1} << 40)) {
    return std::nullopt;
  }
  return type;
}

// A C program's table of methods can start alike, so every field is tested.
bool IsOfConcreteType(const TypeTable& type) {
  return IsLoaded({HostAddress(type.copy_procedure), 1}, PF_X) &&
         IsLoaded({HostAddress(type.initial_value), type.size}, PF_R) &&
         (type.parent_table == 0 || ReadTable(type.parent_table).has_value());
}

}  // namespace

HostRange ObjectOf(HostRange bytes) {
  if (bytes.size != kClassContainerBytes) return {};
  const auto object = ReadUnchecked<uintptr_t>(bytes.begin);
  if (!MayBeAddress(object)) return {};
  const std::optional<TypeTable> type =
      ReadTable(ReadUnchecked<uintptr_t>(bytes.begin + sizeof(void*)));
  if (!type.has_value() || !IsOfConcreteType(*type)) return {};
  return {HostAddress(object), type->size};
}

}  // namespace libacc::gcc
