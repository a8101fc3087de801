#ifndef TESTS_STAND_IN_PTX_PROGRAM_H_
#define TESTS_STAND_IN_PTX_PROGRAM_H_

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tests/stand_in/model/address_space.h"
#include "tests/stand_in/ptx/object.h"

namespace libacc::stand_in::ptx {

// Objects linked together: what a CUmodule holds. Once loaded, it owns the
// device memory of its variables and of its kernels' calls to malloc.
class Program {
 public:
  // A variable, or else a function. A function without a body is the driver's.
  struct Symbol {
    Variable* variable = nullptr;
    Function* function = nullptr;
    uint64_t code_address = 0;

    uint64_t address() const {
      return variable != nullptr ? variable->address : code_address;
    }
    Linkage linkage() const {
      return variable != nullptr ? variable->linkage : function->linkage;
    }
  };

  // Fails on a name that is defined twice, or used and never defined.
  static absl::StatusOr<std::unique_ptr<Program>> Link(
      std::vector<std::unique_ptr<Object>> objects);
  ~Program();

  // Gives the variables their memory and their initial values.
  absl::Status Load(AddressSpace& memory, int device);
  AddressSpace& memory() const { return *memory_; }
  int device() const { return device_; }

  // What `name` means in `object`, or null.
  const Symbol* Resolve(const Object& object, std::string_view name) const;
  // What `name` means to the host, which sees private names too, or null.
  const Symbol* Find(std::string_view name) const;
  Function* FunctionAt(uint64_t address) const;

  // All kernels share one layout of the static shared memory.
  uint64_t PlaceShared(const Declaration& declaration) {
    return Place(declaration, shared_bytes_);
  }
  uint64_t shared_bytes() const { return shared_bytes_; }
  // The size of the module's shared variables that `kernel` itself names.
  uint64_t SharedBytesOf(const Function& kernel) const;

  // Returns 0 when out of memory.
  uint64_t Allocate(uint64_t bytes);
  // Returns false unless Allocate gave this address.
  bool Free(uint64_t address);

 private:
  // Private names are keyed by their object, all others by null.
  using Key = std::pair<const Object*, std::string_view>;

  Program() = default;

  absl::Status Define(const Object& object, std::string_view name,
                      Symbol symbol);
  absl::Status DefineAll(Object& object);
  Symbol NewFunction(Function& function);
  absl::Status CheckImports(Object& object);
  absl::Status Initialise(const Object& object, const Variable& variable);
  uint64_t InitialValue(Cursor& cursor, const Object& object, Type type) const;

  std::vector<std::unique_ptr<Object>> objects_;
  std::map<Key, Symbol> symbols_;
  std::vector<Function*> functions_;  // By address.
  uint64_t shared_bytes_ = 0;
  AddressSpace* memory_ = nullptr;
  int device_ = 0;
  std::set<uint64_t> allocations_;
};

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_PROGRAM_H_
