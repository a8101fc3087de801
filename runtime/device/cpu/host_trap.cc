#include "runtime/device/cpu/host_trap.h"

#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "runtime/base/thread_local.h"

namespace libacc {
namespace {

// The operating system's half, whose faults still report their address.
constexpr uintptr_t kTrapBits = 0xffff'8000'0000'0000;

struct RunningKernel {
  sigjmp_buf exit;
  volatile uintptr_t fault = 0;
};

constinit LIBACC_HOT_THREAD_LOCAL RunningKernel* running = nullptr;
constinit struct sigaction programs_action = {};

void OnFault(int number, siginfo_t* info, void* context) {
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  if (running != nullptr && address >= kTrapBits) {
    running->fault = address;
    siglongjmp(running->exit, 1);
  }
  if ((programs_action.sa_flags & SA_SIGINFO) != 0) {
    programs_action.sa_sigaction(number, info, context);
  } else if (programs_action.sa_handler != SIG_DFL &&
             programs_action.sa_handler != SIG_IGN) {
    programs_action.sa_handler(number);
  } else {
    sigaction(number, &programs_action, nullptr);
    raise(number);
  }
}

void InstallHandler() {
  struct sigaction action = {};
  action.sa_sigaction = OnFault;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &programs_action);
}

}  // namespace

DeviceAddress TrapHostAddress(HostAddress address) {
  static constinit std::once_flag once;
  std::call_once(once, InstallHandler);
  return DeviceAddress(address.value() | kTrapBits);
}

absl::Status CallWithTraps(HostFunction function, void* arguments) {
  RunningKernel kernel;
  running = &kernel;
  if (sigsetjmp(kernel.exit, 0) == 0) function(arguments);
  running = nullptr;
  if (kernel.fault == 0) return absl::OkStatus();
  return absl::AbortedError(absl::StrCat(
      "a kernel reached the host address ",
      ToString(HostAddress(kernel.fault & ~kTrapBits)), ", which is absent"));
}

}  // namespace libacc
