#include "runtime/device/cuda/kernel.h"

#include "runtime/base/status.h"
#include "runtime/device/cuda/geometry.h"

namespace libacc {
namespace {

class PlainKernel : public Kernel {
 public:
  PlainKernel(const CudaContext& context, CUfunction function,
              Geometry compiled, Geometry defaults, KernelLimits limits)
      : context_(context),
        function_(function),
        compiled_(compiled),
        defaults_(defaults),
        limits_(limits) {}

  absl::StatusOr<Geometry> ChooseGeometry(Geometry requested,
                                          const Arguments&) override {
    return CompleteGeometry(Overlay(Overlay(compiled_, requested), defaults_),
                            limits_);
  }
  bool MayWriteThrough(size_t) const override { return true; }
  absl::Status Launch(Stream& stream, Geometry geometry,
                      DeviceAddress block) override {
    RETURN_IF_ERROR(context_.MakeCurrent());
    CUdeviceptr address = block.value();
    void* parameters[] = {&address};
    return CUDA_CALL(context_.driver(), cuLaunchKernel, function_,
                     geometry.gangs, 1, 1, geometry.vector_length,
                     geometry.workers, 1, 0,
                     static_cast<CUstream>(stream.native()), parameters,
                     nullptr);
  }
  bool CanLaunchDirectly(const Arguments&, Completion) const override {
    return false;
  }
  absl::Status LaunchDirectly(Stream&, Geometry, const Arguments&,
                              Completion) override {
    return absl::FailedPreconditionError(
        "this kernel takes its arguments from device memory only");
  }

 private:
  const CudaContext& context_;
  const CUfunction function_;
  const Geometry compiled_;
  const Geometry defaults_;
  const KernelLimits limits_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Kernel>> MakePlainKernel(
    const CudaContext& context, CUfunction function, Geometry compiled,
    Geometry defaults) {
  const Driver& driver = context.driver();
  KernelLimits limits;
  RETURN_IF_ERROR(CUDA_CALL(driver, cuFuncGetAttribute,
                            &limits.max_threads_per_block,
                            CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
  RETURN_IF_ERROR(CUDA_CALL(driver, cuOccupancyMaxPotentialBlockSize,
                            &limits.filling_blocks, &limits.filling_block_size,
                            function, nullptr, 0, 0));
  return std::make_unique<PlainKernel>(context, function, compiled, defaults,
                                       limits);
}

}  // namespace libacc
