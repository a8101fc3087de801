// The objects that the dynamic loader has mapped: the executable and its
// libraries. Unlike dladdr, nothing here waits for a dlopen on another thread,
// whose constructors may be waiting for libacc.

#ifndef RUNTIME_BASE_LINK_MAP_H_
#define RUNTIME_BASE_LINK_MAP_H_

#include <link.h>

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "runtime/base/address.h"

namespace libacc {

// The executable comes first, with an empty name.
void ForEachLoadedObject(absl::FunctionRef<void(const dl_phdr_info&)> visit);

// Visits each segment that holds all of `range`, with its object. Segments of
// different types may overlap.
void ForEachSegmentAround(
    HostRange range,
    absl::FunctionRef<void(const dl_phdr_info&, const Elf64_Phdr&)> visit);

// Whether the executable or a library has the bytes, with that permission, such
// as PF_R.
bool IsLoaded(HostRange range, uint32_t permission);

// How many libraries have been unloaded so far.
uint64_t CountUnloadedObjects();

}  // namespace libacc

#endif  // RUNTIME_BASE_LINK_MAP_H_
