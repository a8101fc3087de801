#include "tests/stand_in/api/driver.h"

#include <pthread.h>

#include <algorithm>

#include "tests/stand_in/api/entry_points.h"
#include "tests/stand_in/model/environment.h"

namespace libacc::stand_in {
namespace {

Driver* instance = nullptr;

bool Poisons(CUresult code) {
  switch (code) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
      return true;
    default:
      return false;
  }
}

CUresult InjectedFault(Driver& driver, std::string_view function) {
  const StandInFault& fault = driver.fault;
  if (fault.call == 0 ||
      (!driver.fault_function.empty() && driver.fault_function != function)) {
    return CUDA_SUCCESS;
  }
  const uint64_t number = ++driver.fault_candidates;
  if (number < fault.call ||
      (fault.times != 0 && number - fault.call >= fault.times)) {
    return CUDA_SUCCESS;
  }
  ++driver.usage.injected_faults;
  const auto code = static_cast<CUresult>(fault.code);
  if (Poisons(code) && !Driver::ContextStack().empty()) {
    Driver::Current().poison = code;
  }
  return code;
}

CUresult Check(const Driver& driver, Needs needs) {
  if (needs == Needs::kNothing) return CUDA_SUCCESS;
  if (!driver.initialised || driver.forked) return CUDA_ERROR_NOT_INITIALIZED;
  if (needs == Needs::kInit) return CUDA_SUCCESS;
  if (Driver::ContextStack().empty()) return CUDA_ERROR_INVALID_CONTEXT;
  if (!Driver::Current().active) return CUDA_ERROR_CONTEXT_IS_DESTROYED;
  return needs == Needs::kContext ? CUDA_SUCCESS : Driver::Current().poison;
}

void AfterForkInChild() {
  if (instance != nullptr) instance->forked = instance->initialised;
  Driver::Lock().unlock();
}

__attribute__((constructor)) void WatchForFork() {
  pthread_atfork([] { Driver::Lock().lock(); }, [] { Driver::Lock().unlock(); },
                 AfterForkInChild);
}

}  // namespace

Driver::Driver()
    : settings(SettingsFromEnvironment()),
      scheduler(Lock()),
      contexts(kMaxDevices) {
  Inject(FaultFromEnvironment());
  for (int device = 0; device < kMaxDevices; ++device) {
    contexts[device].device = device;
  }
}

std::mutex& Driver::Lock() {
  static std::mutex lock;
  return lock;
}

Driver& Driver::Get() {
  if (instance == nullptr) instance = new Driver;
  return *instance;
}

void Driver::Reset() {
  ContextStack().clear();
  if (instance == nullptr) return;
  for (Context& context : instance->contexts) {
    context.poison = CUDA_ERROR_DEINITIALIZED;  // So that its work is dropped.
    instance->Deactivate(context);
  }
  delete std::exchange(instance, nullptr);
}

std::vector<Context*>& Driver::ContextStack() {
  // A key rather than thread_local, whose destructor would run too early for
  // calls from atexit.
  using Stack = std::vector<Context*>;
  static const pthread_key_t key = [] {
    pthread_key_t created = 0;
    pthread_key_create(&created,
                       [](void* stack) { delete static_cast<Stack*>(stack); });
    return created;
  }();
  if (pthread_getspecific(key) == nullptr) pthread_setspecific(key, new Stack);
  return *static_cast<Stack*>(pthread_getspecific(key));
}

void Driver::Inject(const StandInFault& new_fault) {
  fault = new_fault;
  fault_function = fault.function == nullptr ? "" : fault.function;
  fault_candidates = 0;
  if (!fault_function.empty()) RequireEntryPoint(fault_function);
  if (fault.code == CUDA_SUCCESS) fault.code = CUDA_ERROR_UNKNOWN;
}

CUresult Driver::Admit(std::string_view function, Needs needs) {
  function = function.substr(0, function.find('_'));
  ++usage.calls;
  ++calls[function];
  if (Scheduler::InHostCall()) return CUDA_ERROR_NOT_PERMITTED;
  if (const CUresult injected = InjectedFault(*this, function);
      injected != CUDA_SUCCESS) {
    return injected;
  }
  return Check(*this, needs);
}

bool Driver::HasDevice(CUdevice device) const {
  return device >= 0 && device < std::min(settings.device_count, kMaxDevices);
}

Context* Driver::FindContext(CUcontext handle) {
  for (Context& context : contexts) {
    if (reinterpret_cast<CUcontext>(&context) == handle) return &context;
  }
  return nullptr;
}

void Driver::Activate(Context& context) {
  context.active = true;
  context.poison = CUDA_SUCCESS;
  context.has_fixed_heap = false;
  context.limits = {{CU_LIMIT_STACK_SIZE, 1024},
                    {CU_LIMIT_PRINTF_FIFO_SIZE, 1 << 20},
                    {CU_LIMIT_MALLOC_HEAP_SIZE, 8 << 20}};
  context.default_stream = std::make_shared<Stream>(
      Stream{.context = &context, .kind = Stream::Kind::kDefault});
}

void Driver::Deactivate(Context& context) {
  scheduler.WaitForAll(context);
  context.active = false;
  streams.RemoveAllOf(context);
  events.RemoveAllOf(context);
  links.RemoveAllOf(context);
  graphs.RemoveAllOf(context);
  executable_graphs.RemoveAllOf(context);
  kernels.RemoveAllOf(context);
  modules.RemoveAllOf(context);
  if (std::none_of(contexts.begin(), contexts.end(), [&](const Context& other) {
        return other.active && other.device == context.device;
      })) {
    memory.FreeAllOf(context.device);
  }
}

std::shared_ptr<Stream> Driver::FindStream(CUstream handle) const {
  if (handle == nullptr || handle == CU_STREAM_LEGACY) {
    return Current().default_stream;
  }
  return streams.Find(handle);
}

CUresult Driver::Submit(CUstream handle, Operation operation) {
  const std::shared_ptr<Stream> stream = FindStream(handle);
  if (stream == nullptr) return CUDA_ERROR_INVALID_HANDLE;
  scheduler.Submit(stream, std::move(operation));
  return CUDA_SUCCESS;
}

void Driver::NotePeaks() {
  usage.peak_device_bytes =
      std::max(usage.peak_device_bytes, memory.device_total().bytes);
  usage.peak_pinned_bytes =
      std::max(usage.peak_pinned_bytes, memory.pinned_total().bytes);
}

}  // namespace libacc::stand_in
