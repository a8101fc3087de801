#ifndef TESTS_MODEL_PERFORMER_H_
#define TESTS_MODEL_PERFORMER_H_

#include <cstddef>
#include <cstdint>
#include <map>

#include "tests/model/kernels.h"
#include "tests/model/model.h"
#include "tests/model/program.h"

namespace libacc::model {

// Runs one program on the real runtime, and compares it with the model after
// each operation. A difference ends the process with a message.
//
// Its checks move no data and ask for no device address, so they neither flush
// nor switch off the runtime's deferred work.
class Performer {
 public:
  Performer(uint8_t* arena, const Model& model);

  // The model has just accepted `operation`.
  void Perform(const Operation& operation);

 private:
  void Call(const Operation& operation);
  void CallRoutine(const Operation& operation);
  void CallAccx(const Operation& operation);
  void CallWait(const Operation& operation);
  void CallKernel(const Operation& operation);
  void CallWithDeviceAddresses(const Operation& operation);

  uint8_t* HostPointer(size_t pointer) const;
  void NoteDeviceAddress(size_t offset, void* address);
  uint8_t* DeviceAddress(size_t offset) const;
  uint8_t* Reach(const Operation& operation, size_t offset) const;

  void CheckCounts(size_t offset) const;
  void CheckHostMemory() const;

  uint8_t* const arena_;
  const Model& model_;
  void* const held_stream_;  // Null on the emulated device.
  // By mapping id: the device address that offset 0 would have.
  std::map<int, uintptr_t> device_origins_;
  std::map<size_t, void*> users_memory_;  // By offset.
};

}  // namespace libacc::model

#endif  // TESTS_MODEL_PERFORMER_H_
