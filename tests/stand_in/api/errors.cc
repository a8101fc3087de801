// cuGetErrorName and cuGetErrorString. They are neither counted nor failed.

#include <cuda.h>

#include <array>

namespace libacc::stand_in {
namespace {

struct ErrorText {
  CUresult code;
  const char* name;
  const char* description;
};

#define ERROR(name, description) \
  ErrorText { CUDA_ERROR_##name, "CUDA_ERROR_" #name, description }

constexpr std::array kErrors = {
    ErrorText{CUDA_SUCCESS, "CUDA_SUCCESS", "no error"},
    ERROR(INVALID_VALUE, "invalid argument"),
    ERROR(OUT_OF_MEMORY, "out of memory"),
    ERROR(NOT_INITIALIZED, "initialization error"),
    ERROR(DEINITIALIZED, "driver shutting down"),
    ERROR(NO_DEVICE, "no CUDA-capable device is detected"),
    ERROR(INVALID_DEVICE, "invalid device ordinal"),
    ERROR(INVALID_IMAGE, "device kernel image is invalid"),
    ERROR(INVALID_CONTEXT, "invalid device context"),
    ERROR(NO_BINARY_FOR_GPU, "no kernel image is available for the device"),
    ERROR(ECC_UNCORRECTABLE, "uncorrectable ECC error encountered"),
    ERROR(UNSUPPORTED_LIMIT, "limit is not supported on this architecture"),
    ERROR(INVALID_PTX, "a PTX JIT compilation failed"),
    ERROR(UNSUPPORTED_PTX_VERSION, "the PTX is newer than the driver"),
    ERROR(INVALID_HANDLE, "invalid resource handle"),
    ERROR(NOT_FOUND, "named symbol not found"),
    ERROR(NOT_READY, "device not ready"),
    ERROR(ILLEGAL_ADDRESS, "an illegal memory access was encountered"),
    ERROR(LAUNCH_OUT_OF_RESOURCES, "too many resources requested for launch"),
    ERROR(CONTEXT_IS_DESTROYED, "context is destroyed"),
    ERROR(HOST_MEMORY_ALREADY_REGISTERED, "the memory is already mapped"),
    ERROR(HOST_MEMORY_NOT_REGISTERED, "the memory is not registered"),
    ERROR(ILLEGAL_INSTRUCTION, "an illegal instruction was encountered"),
    ERROR(MISALIGNED_ADDRESS, "misaligned address"),
    ERROR(LAUNCH_FAILED, "unspecified launch failure"),
    ERROR(NOT_PERMITTED, "operation not permitted"),
    ERROR(NOT_SUPPORTED, "operation not supported"),
    ERROR(UNKNOWN, "unknown error"),
};

#undef ERROR

CUresult LookUp(CUresult code, const char* ErrorText::*field,
                const char** text) {
  *text = nullptr;
  for (const ErrorText& error : kErrors) {
    if (error.code == code) *text = error.*field;
  }
  return *text == nullptr ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

}  // namespace

extern "C" {

CUresult cuGetErrorName(CUresult error, const char** text) {
  return LookUp(error, &ErrorText::name, text);
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  return LookUp(error, &ErrorText::description, text);
}

}  // extern "C"
}  // namespace libacc::stand_in
