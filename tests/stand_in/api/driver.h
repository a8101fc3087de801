// The state behind the driver's functions, and the one way into it.

#ifndef TESTS_STAND_IN_API_DRIVER_H_
#define TESTS_STAND_IN_API_DRIVER_H_

#include <cuda.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/stand_in/control.h"
#include "tests/stand_in/model/address_space.h"
#include "tests/stand_in/model/stream.h"

namespace libacc::stand_in {

inline constexpr int kMaxDevices = 16;
inline constexpr int kMaxThreadsPerBlock = 1024;
inline constexpr int kMaxThreadsPerMultiprocessor = 2048;
inline constexpr int kMaxBlocksPerMultiprocessor = 32;
inline constexpr int kMaxSharedBytesPerBlock = 48 << 10;
inline constexpr int kMaxBlockDimZ = 64;
inline constexpr int kMaxGridDimYZ = 65535;

// Handles are serial numbers, so a stale or foreign one is always noticed.
template <typename Handle, typename T>
class HandleTable {
 public:
  Handle Add(std::shared_ptr<T> object) {
    static uintptr_t last = 0x1000;
    const auto handle = reinterpret_cast<Handle>(last += 16);
    objects_.emplace(handle, std::move(object));
    return handle;
  }
  std::shared_ptr<T> Find(Handle handle) const {
    const auto it = objects_.find(handle);
    return it == objects_.end() ? nullptr : it->second;
  }
  CUresult Remove(Handle handle) {
    return objects_.erase(handle) == 1 ? CUDA_SUCCESS
                                       : CUDA_ERROR_INVALID_HANDLE;
  }
  void RemoveAllOf(const Context& context) {
    std::erase_if(objects_, [&](const auto& entry) {
      return entry.second->context == &context;
    });
  }
  size_t size() const { return objects_.size(); }

 private:
  std::map<Handle, std::shared_ptr<T>> objects_;
};

struct Event {
  Context* context = nullptr;
  unsigned flags = 0;
  std::optional<Milestone> recorded;
};

namespace ptx {
class Program;
struct Function;
struct Launch;
}  // namespace ptx

struct Link {
  Context* context = nullptr;
  std::vector<std::string> texts;
  std::string image;
  std::span<char> error_log;
};

struct Module {
  Context* context = nullptr;
  std::shared_ptr<ptx::Program> program;
  std::map<std::string, CUfunction> kernels;
};

struct Kernel {
  Context* context = nullptr;
  std::shared_ptr<ptx::Program> program;
  ptx::Function* function = nullptr;
};

// A graph of at most one kernel, or an executable one made from that.
struct Graph {
  Context* context = nullptr;
  CUgraph source = nullptr;  // Its handle also names the node.
  CUfunction function = nullptr;
  std::shared_ptr<const ptx::Launch> launch;
};

// What a function needs before it may run; each includes those above it.
enum class Needs { kNothing, kInit, kContext, kHealthyContext };

// All state of the driver. One lock guards it: see Enter.
struct Driver {
  Driver();

  // The lock outlives any reset of the driver.
  static std::mutex& Lock();
  static Driver& Get();
  static void Reset();

  // This thread's stack of current contexts.
  static std::vector<Context*>& ContextStack();
  // Only for functions that need a context.
  static Context& Current() { return *ContextStack().back(); }

  void Inject(const StandInFault& new_fault);
  // Counts a call of `function`, and decides whether it may go ahead.
  CUresult Admit(std::string_view function, Needs needs);

  bool HasDevice(CUdevice device) const;
  Context* FindContext(CUcontext handle);
  void Activate(Context& context);
  // Finishes the context's work and destroys what belongs to it.
  void Deactivate(Context& context);
  // Resolves the names of the default stream too. Null for a bad handle.
  std::shared_ptr<Stream> FindStream(CUstream handle) const;
  CUresult Submit(CUstream handle, Operation operation);
  void NotePeaks();

  StandInSettings settings;
  bool initialised = false;
  bool forked = false;

  StandInFault fault = {};
  std::string fault_function;
  uint64_t fault_candidates = 0;  // Calls that matched since it was injected.

  StandInUsage usage = {};  // Only the counts; the rest is derived.
  std::map<std::string_view, uint64_t> calls;

  AddressSpace memory;
  Scheduler scheduler;
  std::deque<Context> contexts;  // The primary ones first, by device.
  HandleTable<CUstream, Stream> streams;
  HandleTable<CUevent, Event> events;
  HandleTable<CUlinkState, Link> links;
  HandleTable<CUmodule, Module> modules;
  HandleTable<CUfunction, Kernel> kernels;
  HandleTable<CUgraph, Graph> graphs;
  HandleTable<CUgraphExec, Graph> executable_graphs;
};

// Runs the body of the driver function `name` under the driver's lock, unless
// the call is refused or a fault is injected.
template <typename Body>
CUresult Enter(std::string_view name, Needs needs, Body body) {
  const std::lock_guard lock(Driver::Lock());
  Driver& driver = Driver::Get();
  const CUresult admitted = driver.Admit(name, needs);
  return admitted == CUDA_SUCCESS ? body(driver) : admitted;
}

// Enter, for the great majority of functions.
template <typename Body>
CUresult InContext(std::string_view name, Body body) {
  return Enter(name, Needs::kHealthyContext, std::move(body));
}

// Enter, for functions that name a device and need no context.
template <typename Body>
CUresult OnDevice(std::string_view name, CUdevice device, Body body) {
  return Enter(name, Needs::kInit, [&](Driver& driver) {
    return driver.HasDevice(device) ? body(driver) : CUDA_ERROR_INVALID_DEVICE;
  });
}

// Stores a function's result through the caller's pointer.
template <typename Out, typename Value>
CUresult Give(Out* out, Value value) {
  if (out == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *out = static_cast<Out>(value);
  return CUDA_SUCCESS;
}

}  // namespace libacc::stand_in

#endif  // TESTS_STAND_IN_API_DRIVER_H_
