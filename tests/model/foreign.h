// What another library, such as MPI or cuBLAS, does behind libacc's back.

#ifndef TESTS_MODEL_FOREIGN_H_
#define TESTS_MODEL_FOREIGN_H_

#include <cstddef>

namespace libacc::model {

// Either side may be device memory.
void ForeignCopy(void* to, const void* from, size_t size);
// `stream` is from acc_get_cuda_stream.
void ForeignWait(void* stream);
// These do nothing on the emulated device.
// Keeps the driver's context alive, so that a shutdown is quick to undo.
void HoldContext();
void PinHostMemory(void* memory, size_t size);

}  // namespace libacc::model

#endif  // TESTS_MODEL_FOREIGN_H_
