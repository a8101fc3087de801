#include "runtime/device/cuda/module.h"

#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "runtime/base/status.h"
#include "runtime/base/status_details.h"
#include "runtime/device/cuda/geometry.h"
#include "runtime/device/cuda/kernel.h"
#include "runtime/device/cuda/registers.h"
#include "runtime/device/cuda/sync_slot.h"
#include "runtime/math/substitute.h"
#include "runtime/ptx/convergence.h"
#include "runtime/ptx/heap.h"
#include "runtime/ptx/moves.h"
#include "runtime/ptx/rewrite.h"

namespace libacc {
namespace {

// GCC 15 and later add these kernels for static objects on the device.
constexpr char kConstructors[] = "__do_global_ctors__entry";
constexpr char kDestructors[] = "__do_global_dtors__entry";

// Older GPUs lack atom.add.f64.
constexpr int kOldestRewritingMajor = 6;

absl::Status Missing(std::string_view kind, std::string_view name,
                     const absl::Status& cause) {
  return absl::Status(cause.code(),
                      absl::StrCat("cannot find the ", kind, " ", name,
                                   " in the GPU code: ", cause.message()));
}

// A module, and what is known about those of its kernels that were rewritten.
struct Linked {
  CUmodule module = nullptr;
  absl::flat_hash_map<std::string, ptx::KernelFacts> facts;
};

class CudaModule : public Module {
 public:
  CudaModule(const CudaContext& context, GraphQuota& graphs, const Image& image,
             Linked linked, const Settings& settings)
      : context_(context),
        driver_(context.driver()),
        graphs_(graphs),
        image_(image),
        module_(linked.module),
        facts_(std::move(linked.facts)),
        defaults_{settings.default_gangs, settings.default_workers, 0},
        is_timed_(settings.profile),
        kernels_(image.functions.size()) {}

  ~CudaModule() override {
    if (!context_.MakeCurrent().ok()) return;
    if (constructed_) RunIfDefined(kDestructors).IgnoreError();
    kernels_.clear();  // Their graphs refer to the module.
    driver_.cuModuleUnload(module_);
  }

  absl::Status Initialize() {
    RETURN_IF_ERROR(SetIfDefined("__gomp_device_num", int{context_.device()}));
    RETURN_IF_ERROR(SetClockTick());
    RETURN_IF_ERROR(RunIfDefined(kConstructors));
    constructed_ = true;
    if (facts_.empty()) return absl::OkStatus();
    // Launches are only slower without them.
    if (auto sync_slots = SyncSlots::Create(context_, module_);
        sync_slots.ok()) {
      sync_slots_ = *std::move(sync_slots);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Kernel*> GetKernel(size_t index) override {
    const std::lock_guard lock(mutex_);
    if (kernels_[index] == nullptr) {
      ASSIGN_OR_RETURN(kernels_[index], FindKernel(image_.functions[index]));
    }
    return kernels_[index].get();
  }

  absl::StatusOr<DeviceAddress> GetVariable(size_t index) override {
    const Image::Variable& variable = image_.variables[index];
    RETURN_IF_ERROR(context_.MakeCurrent());
    CUdeviceptr address = 0;
    size_t size = 0;
    const absl::Status found = CUDA_CALL(driver_, cuModuleGetGlobal, &address,
                                         &size, module_, variable.name.c_str());
    if (!found.ok()) return Missing("variable", variable.name, found);
    // The PTX may round a size up to its element type.
    const size_t needed = variable.is_link ? sizeof(void*) : variable.host.size;
    if (size < needed) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "the variable %s needs %d bytes, but has %d in the GPU code",
          variable.name, needed, size));
    }
    return DeviceAddress(static_cast<uintptr_t>(address));
  }

 private:
  absl::StatusOr<std::unique_ptr<Kernel>> FindKernel(
      const Image::Function& source) {
    RETURN_IF_ERROR(context_.MakeCurrent());
    CUfunction function = nullptr;
    const absl::Status found = CUDA_CALL(
        driver_, cuModuleGetFunction, &function, module_, source.name.c_str());
    if (!found.ok()) return Missing("kernel", source.name, found);
    KernelOptions options = {.compiled = source.geometry,
                             .defaults = defaults_,
                             .is_timed = is_timed_};
    if (const auto facts = facts_.find(source.name); facts != facts_.end()) {
      options.facts = &facts->second;
      options.sync_slots = sync_slots_.get();
      options.graphs = &graphs_;
    }
    return MakeCudaKernel(context_, function, options);
  }

  absl::Status RunIfDefined(const char* kernel) {
    CUfunction function = nullptr;
    const CUresult found =
        driver_.cuModuleGetFunction(&function, module_, kernel);
    if (found == CUDA_ERROR_NOT_FOUND) return absl::OkStatus();
    RETURN_IF_ERROR(driver_.ToStatus(found, "cuModuleGetFunction"));
    RETURN_IF_ERROR(CUDA_CALL(driver_, cuLaunchKernel, function, 1, 1, 1, 1, 1,
                              1, 0, nullptr, nullptr, nullptr));
    return CUDA_CALL(driver_, cuStreamSynchronize, nullptr);
  }

  template <typename T>
  absl::Status SetIfDefined(const char* variable, T value) {
    CUdeviceptr address = 0;
    size_t size = 0;
    const CUresult found =
        driver_.cuModuleGetGlobal(&address, &size, module_, variable);
    if (found == CUDA_ERROR_NOT_FOUND) return absl::OkStatus();
    RETURN_IF_ERROR(driver_.ToStatus(found, "cuModuleGetGlobal"));
    if (size != sizeof value) return absl::OkStatus();
    RETURN_IF_ERROR(
        CUDA_CALL(driver_, cuMemcpyHtoDAsync, address, &value, size, nullptr));
    return CUDA_CALL(driver_, cuStreamSynchronize, nullptr);
  }

  // The device's C library counts time in these ticks. Asking the driver for
  // the clock rate takes a millisecond, so it is asked only if need be.
  absl::Status SetClockTick() {
    constexpr char kVariable[] = "__nvptx_clocktick";
    CUdeviceptr address = 0;
    size_t size = 0;
    if (driver_.cuModuleGetGlobal(&address, &size, module_, kVariable) ==
        CUDA_ERROR_NOT_FOUND) {
      return absl::OkStatus();
    }
    int kilohertz = 0;
    RETURN_IF_ERROR(CUDA_CALL(driver_, cuDeviceGetAttribute, &kilohertz,
                              CU_DEVICE_ATTRIBUTE_CLOCK_RATE,
                              context_.device()));
    return SetIfDefined(kVariable, 1e-3 / kilohertz);
  }

  const CudaContext& context_;
  const Driver& driver_;
  GraphQuota& graphs_;
  const Image& image_;
  const CUmodule module_;
  const absl::flat_hash_map<std::string, ptx::KernelFacts> facts_;
  const Geometry defaults_;
  const bool is_timed_;
  bool constructed_ = false;
  std::unique_ptr<SyncSlots> sync_slots_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Kernel>> kernels_;  // Null until asked for.
};

// An image's text may end in a NUL.
std::vector<std::string> Texts(const Image& image) {
  std::vector<std::string> texts;
  for (std::string_view object : image.ptx) {
    texts.push_back(ptx::MendMoves(object.substr(0, object.find('\0'))));
  }
  return texts;
}

// The new code needs whole warps, which GCC always asks for.
std::vector<std::string> RewritableKernels(const Image& image) {
  std::vector<std::string> names;
  for (const Image::Function& function : image.functions) {
    const int lanes = function.geometry.vector_length;
    if (lanes > 0 && lanes % kWarpSize == 0) names.push_back(function.name);
  }
  return names;
}

// The driver's 8 MiB run out when each thread has an automatic array, and
// gfortran does not check for that. A refusal leaves the heap as it was.
void EnlargeHeap(const CudaContext& context) {
  constexpr size_t kSharesOfMemory = 64;
  const Driver& driver = context.driver();
  size_t memory = 0;
  size_t heap = 0;
  if (driver.cuDeviceTotalMem(&memory, context.device()) == CUDA_SUCCESS &&
                              driver.cuCtxGetLimit(&heap,
                                                   CU_LIMIT_MALLOC_HEAP_SIZE) ==
                                  CUDA_SUCCESS &&
                              heap < memory / kSharesOfMemory) {
    driver.cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, memory / kSharesOfMemory);
  }
}

absl::StatusOr<Linked> Link(const CudaContext& context, const Image& image,
                            const Settings& settings) {
  const std::vector<std::string> texts = Texts(image);
  const int major = context.attributes().compute_major;
  const auto link = [&](absl::Span<const std::string> objects) {
    return LinkToFitGangs(context.driver(),
                          ptx::KeepLanesTogether(objects, major), image);
  };
  if (settings.fast_paths && major >= kOldestRewritingMajor) {
    ptx::RewrittenImage rewritten =
        ptx::Rewrite(texts, RewritableKernels(image));
    if (!rewritten.kernels.empty()) {
      // GCC's own text may yet compile, if it needs all of the shared memory.
      const auto module = link(math::Substitute(rewritten.objects));
      if (module.ok()) return Linked{*module, std::move(rewritten.kernels)};
    }
  }
  ASSIGN_OR_RETURN(CUmodule module, link(texts));
  return Linked{module};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Module>> LoadCudaModule(
    CudaContext& context, GraphQuota& graphs, const Image& image,
    const Settings& settings) {
  if (image.ptx.empty()) {
    return WithErrorCode(
        acc_error_wrong_device_type,
        absl::FailedPreconditionError(
            "the program has no code for NVIDIA GPUs; build it with "
            "-foffload=nvptx-none"));
  }
  RETURN_IF_ERROR(context.MakeCurrent());
  if (settings.heap_size == 0 && ptx::UsesHeap(image.ptx)) EnlargeHeap(context);
  ASSIGN_OR_RETURN(Linked linked, Link(context, image, settings));
  auto module = std::make_unique<CudaModule>(context, graphs, image,
                                             std::move(linked), settings);
  RETURN_IF_ERROR(module->Initialize());
  return module;
}

}  // namespace libacc
