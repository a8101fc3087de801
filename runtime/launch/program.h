#ifndef RUNTIME_LAUNCH_PROGRAM_H_
#define RUNTIME_LAUNCH_PROGRAM_H_

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "runtime/base/call_site.h"
#include "runtime/data/environment.h"
#include "runtime/device/module.h"
#include "runtime/ptx/argument_uses.h"
#include "runtime/ptx/references.h"

namespace libacc {

// A kernel that is ready to be launched. Valid until its image is removed.
struct LoadedKernel {
  Kernel* kernel = nullptr;
  const Image::Function* function = nullptr;
};

// The `declare` globals that a kernel uses by their symbols, as its routines
// must.
struct KernelGlobals {
  absl::InlinedVector<HostRange, 16> variables;
  // The kernel has only host code, so these are all that it could use.
  bool is_guess = false;
};

// A pointer that a kernel was given although its data is not present.
struct AbsentPointer {
  const char* name;
  HostAddress value;
};

// The program's images on one device.
//
// An image with `declare` globals is loaded when it is added, since they are
// present from then on; any other when one of its kernels is first launched.
// Thread-safe.
class Program {
 public:
  explicit Program(DataEnvironment& environment) : environment_(environment) {}

  absl::Status Add(std::shared_ptr<const Image> image);
  // Waits for all queued work first.
  absl::Status Remove(const Image& image);

  bool Has(HostFunction function);
  KernelGlobals GlobalsOf(HostFunction function) {
    return has_globals_ ? FindGlobals(function) : KernelGlobals();
  }
  bool has_globals() const { return has_globals_; }
  // The `declare` globals of all images.
  std::vector<HostRange> Globals();
  // Null if the kernel has only host code. Valid until its image is removed.
  const ptx::ArgumentUses* ArgumentUsesOf(HostFunction function);
  // Also notes the launch, in case the kernel faults.
  absl::StatusOr<LoadedKernel> PrepareLaunch(HostFunction function);
  void NoteAbsent(HostFunction function,
                  absl::Span<const AbsentPointer> pointers);
  // All the launches so far have ended well.
  void NoteLaunchesEnded() { cleared_ = launches_.load(); }
  // Lines that name the kernels launched since then.
  std::string DescribeUnfinishedLaunches();

 private:
  struct Unit {
    std::shared_ptr<const Image> image;
    std::unique_ptr<Module> module = nullptr;        // Null until it is loaded.
    std::optional<ptx::References> references = {};  // Read on demand.
  };
  struct KnownKernel {
    Unit* unit = nullptr;
    size_t index = 0;
    Kernel* kernel = nullptr;
    uint64_t last_launch = 0;
    CallSite last_site = {};
    std::vector<AbsentPointer> absent = {};  // Since it last ended well.
    std::optional<std::vector<HostRange>> globals = {};  // Found on demand.
    std::optional<std::shared_ptr<const ptx::ArgumentUses>> uses =
        {};  // Likewise.
  };

  Unit& AddUnit(std::shared_ptr<const Image> image);
  absl::Status Load(Unit& unit);
  absl::StatusOr<KnownKernel*> FindKernel(HostFunction function);
  KernelGlobals FindGlobals(HostFunction function);
  std::vector<HostRange> HostOnlyGlobals() const;
  void ForgetGuesses();
  static std::vector<HostRange> ReachedGlobals(Unit& unit, size_t function);

  DataEnvironment& environment_;
  std::mutex mutex_;  // Comes before the environment's.
  std::list<Unit> units_;
  absl::flat_hash_map<HostFunction, KnownKernel> kernels_;
  std::atomic<bool> has_globals_ = false;
  std::atomic<uint64_t> launches_ = 0;
  std::atomic<uint64_t> cleared_ = 0;
};

}  // namespace libacc

#endif  // RUNTIME_LAUNCH_PROGRAM_H_
