// The tables that GCC's mkoffload registers for an NVIDIA GPU.

#ifndef RUNTIME_GCC_IMAGE_H_
#define RUNTIME_GCC_IMAGE_H_

#include "absl/status/statusor.h"
#include "runtime/device/module.h"

namespace libacc::gcc {

// The result points into the tables. kUnimplemented for an unknown version.
absl::StatusOr<Image> DecodeImage(unsigned version, const void* host_table,
                                  const void* target_table);

// An image holds either OpenACC's code or OpenMP's. One with only globals does
// not show whose it is.
enum class Owner { kOpenAcc, kOpenMp, kEither };
Owner OwnerOf(const Image& image);

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_IMAGE_H_
