// Strided copies within host memory: packing into a buffer, and unpacking.

#ifndef RUNTIME_SHAPE_HOST_COPY_H_
#define RUNTIME_SHAPE_HOST_COPY_H_

#include "runtime/base/address.h"
#include "runtime/shape/layout.h"

namespace libacc {

enum class Stores {
  kCached,
  // Long rows bypass the cache. That saves reading the destination, and pays
  // when the copy is too big to stay in the cache anyway.
  kStreaming,
};

// The two sides don't overlap.
void CopyOnHost(HostAddress to, HostAddress from, const Layout& layout,
                Stores stores = Stores::kCached);

}  // namespace libacc

#endif  // RUNTIME_SHAPE_HOST_COPY_H_
