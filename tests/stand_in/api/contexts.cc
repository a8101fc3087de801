// Primary and created contexts, and each thread's current one.

#include <cuda.h>

#include <vector>

#include "tests/stand_in/api/driver.h"

namespace libacc::stand_in {
namespace {

CUcontext HandleOf(Context* context) {
  return reinterpret_cast<CUcontext>(context);
}

}  // namespace

extern "C" {

CUresult cuDevicePrimaryCtxRetain(CUcontext* handle, CUdevice device) {
  return OnDevice(__func__, device, [&](Driver& driver) {
    if (handle == nullptr) return CUDA_ERROR_INVALID_VALUE;
    Context& context = driver.contexts[device];
    if (context.retain_count++ == 0) driver.Activate(context);
    return Give(handle, HandleOf(&context));
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return OnDevice(__func__, device, [&](Driver& driver) {
    Context& context = driver.contexts[device];
    if (context.retain_count == 0) return CUDA_ERROR_INVALID_CONTEXT;
    // A host function that runs in this wait may let another thread retain.
    if (context.retain_count == 1) driver.scheduler.WaitForAll(context);
    if (--context.retain_count == 0) driver.Deactivate(context);
    return CUDA_SUCCESS;
  });
}

// Spelt out, because cuda.h 13 gives the plain name another signature.
CUresult cuCtxCreate_v2(CUcontext* handle, unsigned /*flags*/,
                        CUdevice device) {
  return OnDevice(__func__, device, [&](Driver& driver) {
    if (handle == nullptr) return CUDA_ERROR_INVALID_VALUE;
    Context& context = driver.contexts.emplace_back(Context{.device = device});
    driver.Activate(context);
    Driver::ContextStack().push_back(&context);
    return Give(handle, HandleOf(&context));
  });
}

CUresult cuCtxDestroy(CUcontext handle) {
  return Enter(__func__, Needs::kInit, [&](Driver& driver) {
    Context* context = driver.FindContext(handle);
    if (context == nullptr || !context->active || context->retain_count > 0) {
      return CUDA_ERROR_INVALID_CONTEXT;
    }
    driver.Deactivate(*context);
    std::vector<Context*>& stack = Driver::ContextStack();
    if (!stack.empty() && stack.back() == context) stack.pop_back();
    return CUDA_SUCCESS;
  });
}

CUresult cuCtxGetCurrent(CUcontext* handle) {
  return Enter(__func__, Needs::kInit, [&](Driver&) {
    const std::vector<Context*>& stack = Driver::ContextStack();
    return Give(handle, HandleOf(stack.empty() ? nullptr : stack.back()));
  });
}

CUresult cuCtxSetCurrent(CUcontext handle) {
  return Enter(__func__, Needs::kInit, [&](Driver& driver) {
    Context* context = driver.FindContext(handle);
    if (handle != nullptr && context == nullptr) {
      return CUDA_ERROR_INVALID_CONTEXT;
    }
    std::vector<Context*>& stack = Driver::ContextStack();
    if (!stack.empty()) stack.pop_back();
    if (context != nullptr) stack.push_back(context);
    return CUDA_SUCCESS;
  });
}

CUresult cuCtxPushCurrent(CUcontext handle) {
  return Enter(__func__, Needs::kInit, [&](Driver& driver) {
    Context* context = driver.FindContext(handle);
    if (context == nullptr) return CUDA_ERROR_INVALID_CONTEXT;
    Driver::ContextStack().push_back(context);
    return CUDA_SUCCESS;
  });
}

CUresult cuCtxPopCurrent(CUcontext* handle) {
  return Enter(__func__, Needs::kInit, [&](Driver&) {
    std::vector<Context*>& stack = Driver::ContextStack();
    if (stack.empty()) return CUDA_ERROR_INVALID_CONTEXT;
    if (handle != nullptr) *handle = HandleOf(stack.back());
    stack.pop_back();
    return CUDA_SUCCESS;
  });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return Enter(__func__, Needs::kContext,
               [&](Driver&) { return Give(device, Driver::Current().device); });
}

CUresult cuCtxSynchronize() {
  return Enter(__func__, Needs::kContext, [&](Driver& driver) {
    return driver.scheduler.WaitForAll(Driver::Current());
  });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return InContext(__func__, [&](Driver&) {
    auto& limits = Driver::Current().limits;
    if (!limits.contains(limit)) return CUDA_ERROR_UNSUPPORTED_LIMIT;
    if (limit == CU_LIMIT_STACK_SIZE && value > (512 << 10)) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    if (limit == CU_LIMIT_MALLOC_HEAP_SIZE &&
        Driver::Current().has_fixed_heap) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    limits[limit] = value;
    return CUDA_SUCCESS;
  });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return InContext(__func__, [&](Driver&) {
    const auto& limits = Driver::Current().limits;
    return limits.contains(limit) ? Give(value, limits.at(limit))
                                  : CUDA_ERROR_UNSUPPORTED_LIMIT;
  });
}

}  // extern "C"
}  // namespace libacc::stand_in
