// The JIT linker, and modules.
//
// A linked image is a mark and then its PTX texts, each ended by a NUL, and an
// empty one last. Like a real image, it may be copied and loaded later.

#include <cuda.h>

#include <cstdio>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/stand_in/api/driver.h"
#include "tests/stand_in/ptx/object.h"
#include "tests/stand_in/ptx/program.h"

namespace libacc::stand_in {
namespace {

constexpr std::string_view kImageMark = "stand-in image";

// Close to NVIDIA's table: CUDA 11.4 brought PTX 7.4, and 10.0 brought 6.3.
int NewestPtxVersion(int driver_version) {
  const int major = driver_version / 1000;
  const int minor = driver_version % 1000 / 10;
  if (major >= 11) return (major - 4) * 10 + minor;
  return (major == 10 ? 63 : 60) + minor;
}

std::span<char> ErrorLog(unsigned count, const CUjit_option* options,
                         void* const* values) {
  char* buffer = nullptr;
  size_t size = 0;
  for (unsigned i = 0; i < count; ++i) {
    if (options[i] == CU_JIT_ERROR_LOG_BUFFER) {
      buffer = static_cast<char*>(values[i]);
    } else if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
      size = static_cast<unsigned>(reinterpret_cast<uintptr_t>(values[i]));
    }
  }
  return {buffer, buffer == nullptr ? 0 : size};
}

// Turns PTX into programs, and writes the reason for a refusal to its log.
class Compiler {
 public:
  Compiler(const StandInSettings& settings, std::span<char> log)
      : settings_(settings), log_(log) {}

  CUresult Add(std::string_view text) {
    absl::StatusOr<std::unique_ptr<ptx::Object>> object =
        ptx::ParseObject(text);
    if (!object.ok()) return Refuse(object.status());
    const int version = (*object)->version;
    if (version > NewestPtxVersion(settings_.driver_version)) {
      return Refuse(CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                    absl::StrCat("unsupported .version ", version / 10, ".",
                                 version % 10));
    }
    if ((*object)->target > settings_.compute_capability) {
      return Refuse(
          CUDA_ERROR_INVALID_PTX,
          absl::StrCat("sm_", (*object)->target, " is newer than the device"));
    }
    objects_.push_back(*std::move(object));
    return CUDA_SUCCESS;
  }

  // Adds an image, or else plain PTX, and links everything.
  CUresult Link(const char* image, std::shared_ptr<ptx::Program>& program) {
    const bool linked = image == kImageMark;
    const char* text = linked ? image + kImageMark.size() + 1 : image;
    do {
      if (const CUresult added = Add(text); added != CUDA_SUCCESS) return added;
      text += std::strlen(text) + 1;
    } while (linked && *text != '\0');
    absl::StatusOr<std::unique_ptr<ptx::Program>> result =
        ptx::Program::Link(std::move(objects_));
    if (!result.ok()) return Refuse(result.status());
    program = *std::move(result);
    return CUDA_SUCCESS;
  }

  CUresult Refuse(const absl::Status& status) {
    return Refuse(absl::IsResourceExhausted(status) ? CUDA_ERROR_OUT_OF_MEMORY
                                                    : CUDA_ERROR_INVALID_PTX,
                  std::string(status.message()));
  }

 private:
  CUresult Refuse(CUresult code, const std::string& reason) {
    std::snprintf(log_.data(), log_.size(), "error: %s", reason.c_str());
    return code;
  }

  const StandInSettings& settings_;
  std::span<char> log_;
  std::vector<std::unique_ptr<ptx::Object>> objects_;
};

CUresult LoadModule(Driver& driver, CUmodule* handle, const void* image) {
  if (handle == nullptr || image == nullptr) return CUDA_ERROR_INVALID_VALUE;
  auto module = std::make_shared<Module>(Module{.context = &Driver::Current()});
  Compiler compiler(driver.settings, {});
  const CUresult linked =
      compiler.Link(static_cast<const char*>(image), module->program);
  if (linked != CUDA_SUCCESS) return linked;
  const absl::Status loaded =
      module->program->Load(driver.memory, module->context->device);
  if (!loaded.ok()) return compiler.Refuse(loaded);
  return Give(handle, driver.modules.Add(std::move(module)));
}

template <typename Body>
CUresult OnSymbol(std::string_view function, CUmodule handle, const char* name,
                  Body body) {
  return InContext(function, [&](Driver& driver) {
    const std::shared_ptr<Module> module = driver.modules.Find(handle);
    if (module == nullptr) return CUDA_ERROR_INVALID_HANDLE;
    if (name == nullptr) return CUDA_ERROR_INVALID_VALUE;
    const ptx::Program::Symbol* symbol = module->program->Find(name);
    return symbol == nullptr ? CUDA_ERROR_NOT_FOUND
                             : body(driver, *module, *symbol);
  });
}

}  // namespace

extern "C" {

CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values,
                      CUlinkState* handle) {
  return InContext(__func__, [&](Driver& driver) {
    if (handle == nullptr) return CUDA_ERROR_INVALID_VALUE;
    return Give(handle, driver.links.Add(std::make_shared<Link>(Link{
                            .context = &Driver::Current(),
                            .error_log = ErrorLog(count, options, values)})));
  });
}

CUresult cuLinkAddData(CUlinkState handle, CUjitInputType type, void* data,
                       size_t size, const char* /*name*/, unsigned /*count*/,
                       CUjit_option* /*options*/, void** /*values*/) {
  return InContext(__func__, [&](Driver& driver) {
    const std::shared_ptr<Link> link = driver.links.Find(handle);
    if (link == nullptr) return CUDA_ERROR_INVALID_HANDLE;
    if (data == nullptr) return CUDA_ERROR_INVALID_VALUE;
    if (type != CU_JIT_INPUT_PTX) return CUDA_ERROR_INVALID_IMAGE;
    const char* const start = static_cast<const char*>(data);
    const std::string_view text(start, strnlen(start, size));
    const CUresult result =
        Compiler(driver.settings, link->error_log).Add(text);
    if (result == CUDA_SUCCESS) link->texts.emplace_back(text);
    return result;
  });
}

CUresult cuLinkComplete(CUlinkState handle, void** image, size_t* size) {
  return InContext(__func__, [&](Driver& driver) {
    const std::shared_ptr<Link> link = driver.links.Find(handle);
    if (link == nullptr) return CUDA_ERROR_INVALID_HANDLE;
    link->image = std::string(kImageMark) + '\0';
    for (const std::string& text : link->texts) link->image += text + '\0';
    link->image += '\0';
    std::shared_ptr<ptx::Program> program;
    const CUresult linked = Compiler(driver.settings, link->error_log)
                                .Link(link->image.c_str(), program);
    if (linked != CUDA_SUCCESS) return linked;
    if (size != nullptr) *size = link->image.size();
    return Give(image, link->image.data());
  });
}

CUresult cuLinkDestroy(CUlinkState handle) {
  return Enter(__func__, Needs::kContext,
               [&](Driver& driver) { return driver.links.Remove(handle); });
}

CUresult cuModuleLoadData(CUmodule* handle, const void* image) {
  return InContext(__func__, [&](Driver& driver) {
    return LoadModule(driver, handle, image);
  });
}

// libgomp asks for this function, and never calls it.
CUresult cuModuleLoad(CUmodule* /*handle*/, const char* /*path*/) {
  return InContext(__func__, [](Driver&) { return CUDA_ERROR_NOT_SUPPORTED; });
}

// Kernels that are queued keep their program alive.
CUresult cuModuleUnload(CUmodule handle) {
  return InContext(__func__, [&](Driver& driver) {
    if (const std::shared_ptr<Module> module = driver.modules.Find(handle)) {
      for (const auto& [name, kernel] : module->kernels) {
        driver.kernels.Remove(kernel);
      }
    }
    return driver.modules.Remove(handle);
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule handle,
                             const char* name) {
  return OnSymbol(
      __func__, handle, name,
      [&](Driver& driver, Module& module, const ptx::Program::Symbol& symbol) {
        if (symbol.function == nullptr || !symbol.function->is_kernel) {
          return CUDA_ERROR_NOT_FOUND;
        }
        CUfunction& kernel = module.kernels[name];
        if (kernel == nullptr) {
          kernel = driver.kernels.Add(std::make_shared<Kernel>(
              Kernel{module.context, module.program, symbol.function}));
        }
        return Give(function, kernel);
      });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule handle,
                           const char* name) {
  return OnSymbol(__func__, handle, name,
                  [&](Driver&, Module&, const ptx::Program::Symbol& symbol) {
                    if (!AddressSpace::IsDeviceAddress(symbol.address())) {
                      return CUDA_ERROR_NOT_FOUND;
                    }
                    if (address != nullptr) *address = symbol.address();
                    if (bytes != nullptr)
                      *bytes = symbol.variable->declaration.bytes();
                    return CUDA_SUCCESS;
                  });
}

// libgomp insists on the first versions of these two.
#undef cuLinkCreate
#undef cuLinkAddData
[[gnu::alias("cuLinkCreate_v2")]] decltype(cuLinkCreate_v2) cuLinkCreate;
[[gnu::alias("cuLinkAddData_v2")]] decltype(cuLinkAddData_v2) cuLinkAddData;

}  // extern "C"
}  // namespace libacc::stand_in
