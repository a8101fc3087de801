#include "runtime/device/cuda/jit.h"

#include <array>
#include <cstddef>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

constexpr size_t kLogSize = 8192;

absl::StatusOr<CUmodule> Link(const Driver& driver,
                              absl::Span<const std::string> objects,
                              char* log) {
  std::array options = {CU_JIT_ERROR_LOG_BUFFER,
                        CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void*, 2> values = {log, reinterpret_cast<void*>(kLogSize)};
  CUlinkState state = nullptr;
  RETURN_IF_ERROR(CUDA_CALL(driver, cuLinkCreate, options.size(),
                            options.data(), values.data(), &state));
  const absl::Cleanup destroy = [&] { driver.cuLinkDestroy(state); };

  for (const std::string& object : objects) {
    RETURN_IF_ERROR(CUDA_CALL(driver, cuLinkAddData, state, CU_JIT_INPUT_PTX,
                              const_cast<char*>(object.c_str()),
                              object.size() + 1, nullptr, 0, nullptr, nullptr));
  }
  void* binary = nullptr;
  size_t size = 0;
  RETURN_IF_ERROR(CUDA_CALL(driver, cuLinkComplete, state, &binary, &size));
  CUmodule module = nullptr;
  RETURN_IF_ERROR(CUDA_CALL(driver, cuModuleLoadData, &module, binary));
  return module;
}

}  // namespace

absl::StatusOr<CUmodule> LinkModule(const Driver& driver,
                                    absl::Span<const std::string> objects) {
  std::string log(kLogSize, '\0');
  absl::StatusOr<CUmodule> module = Link(driver, objects, log.data());
  if (module.ok()) return module;
  const std::string_view said = absl::StripAsciiWhitespace(log.c_str());
  return absl::Status(
      module.status().code(),
      absl::StrCat("the driver could not compile the program's GPU code: ",
                   module.status().message(), said.empty() ? "" : "\n", said));
}

}  // namespace libacc
