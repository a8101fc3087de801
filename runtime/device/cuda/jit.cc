#include "runtime/device/cuda/jit.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "runtime/base/status_details.h"

namespace libacc {
namespace {

constexpr size_t kLogSize = 8192;

absl::Status Compile(const Driver& driver, CUlinkState state,
                     const std::string& object,
                     std::optional<int> max_registers) {
  std::vector<CUjit_option> options;
  std::vector<void*> values;
  const auto add = [&](CUjit_option option, uintptr_t value) {
    options.push_back(option);
    values.push_back(reinterpret_cast<void*>(value));
  };
  // Rewritten kernels take longer to compile; four threads make up for that.
  // Older headers lack CU_JIT_SPLIT_COMPILE, and older drivers refuse it.
  if (driver.version >= 13000) add(static_cast<CUjit_option>(34), 4);
  if (max_registers) add(CU_JIT_MAX_REGISTERS, *max_registers);
  return CUDA_CALL(driver, cuLinkAddData, state, CU_JIT_INPUT_PTX,
                   const_cast<char*>(object.c_str()), object.size() + 1,
                   nullptr, options.size(), options.data(), values.data());
}

absl::StatusOr<CUmodule> Link(const Driver& driver,
                              absl::Span<const std::string> objects,
                              std::optional<int> max_registers, char* log) {
  std::array options = {CU_JIT_ERROR_LOG_BUFFER,
                        CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void*, 2> values = {log, reinterpret_cast<void*>(kLogSize)};
  CUlinkState state = nullptr;
  RETURN_IF_ERROR(CUDA_CALL(driver, cuLinkCreate, options.size(),
                            options.data(), values.data(), &state));
  const absl::Cleanup destroy = [&] { driver.cuLinkDestroy(state); };

  for (const std::string& object : objects) {
    RETURN_IF_ERROR(Compile(driver, state, object, max_registers));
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
                                    absl::Span<const std::string> objects,
                                    std::optional<int> max_registers) {
  std::string log(kLogSize, '\0');
  absl::StatusOr<CUmodule> module =
      Link(driver, objects, max_registers, log.data());
  if (module.ok()) return module;
  const std::string_view said = absl::StripAsciiWhitespace(log.c_str());
  return WithDetailsOf(
      module.status(),
      {module.status().code(),
       absl::StrCat("the driver could not compile the program's GPU code: ",
                    module.status().message(), said.empty() ? "" : "\n",
                    said)});
}

}  // namespace libacc
