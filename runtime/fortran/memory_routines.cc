// The routines of libacc's module that deal in device addresses.

#include "include/openacc.h"
#include "runtime/base/call_site.h"
#include "runtime/fortran/argument.h"
#include "runtime/fortran/decode.h"

namespace libacc {

// Defines accx_f_NAME_32 and accx_f_NAME_64, whose `bytes` has the type Bytes.
#define FOR_BOTH_WIDTHS(result, name, parameters, ...) \
  namespace narrow {                                   \
  extern "C" result accx_f_##name##_32 parameters {    \
    LIBACC_ENTRY_POINT("acc_" #name);                  \
    return acc_##name(__VA_ARGS__);                    \
  }                                                    \
  }                                                    \
  namespace wide {                                     \
  extern "C" result accx_f_##name##_64 parameters {    \
    LIBACC_ENTRY_POINT("acc_" #name);                  \
    return acc_##name(__VA_ARGS__);                    \
  }                                                    \
  }

namespace narrow {
using Bytes = int32_t;
}
namespace wide {
using Bytes = int64_t;
}
using Data = const CFI_cdesc_t*;

FOR_BOTH_WIDTHS(void*, malloc, (Bytes bytes), ByteCount(bytes))
FOR_BOTH_WIDTHS(void, map_data, (Data host, void* device, Bytes bytes),
                StartOf(host), device, ByteCount(bytes))
FOR_BOTH_WIDTHS(void, memcpy_to_device, (void* to, Data from, Bytes bytes), to,
                StartOf(from), ByteCount(bytes))
FOR_BOTH_WIDTHS(void, memcpy_to_device_async,
                (void* to, Data from, Bytes bytes, int async), to,
                StartOf(from), ByteCount(bytes), async)
FOR_BOTH_WIDTHS(void, memcpy_from_device, (Data to, void* from, Bytes bytes),
                StartOf(to), from, ByteCount(bytes))
FOR_BOTH_WIDTHS(void, memcpy_from_device_async,
                (Data to, void* from, Bytes bytes, int async), StartOf(to),
                from, ByteCount(bytes), async)
FOR_BOTH_WIDTHS(void, memcpy_device, (void* to, void* from, Bytes bytes), to,
                from, ByteCount(bytes))
FOR_BOTH_WIDTHS(void, memcpy_device_async,
                (void* to, void* from, Bytes bytes, int async), to, from,
                ByteCount(bytes), async)
FOR_BOTH_WIDTHS(void, memcpy_d2d,
                (Data to, Data from, Bytes bytes, int to_device,
                 int from_device),
                StartOf(to), StartOf(from), ByteCount(bytes), to_device,
                from_device)
FOR_BOTH_WIDTHS(void, memcpy_d2d_async,
                (Data to, Data from, Bytes bytes, int to_device,
                 int from_device, int async),
                StartOf(to), StartOf(from), ByteCount(bytes), to_device,
                from_device, async)

extern "C" void accx_f_unmap_data(Data host) {
  LIBACC_ENTRY_POINT("acc_unmap_data");
  acc_unmap_data(StartOf(host));
}

extern "C" void* accx_f_deviceptr(Data host) {
  LIBACC_ENTRY_POINT("acc_deviceptr");
  return acc_deviceptr(FortranArgument::FromC(host).data());
}

// NVIDIA's c_devloc, for an array that host_data has put on the device.
extern "C" void* accx_f_devloc(Data array) {
  return FortranArgument::FromC(array).data();
}

}  // namespace libacc
