// The entry points of parallel, kernels and serial, which all look alike.

#include <cstdarg>

#include "absl/strings/str_format.h"
#include "runtime/base/call_site.h"
#include "runtime/gcc/declared_lifetimes.h"
#include "runtime/gcc/decoder.h"
#include "runtime/gcc/descriptor_copies.h"
#include "runtime/gcc/queue_arguments.h"
#include "runtime/gcc/registration.h"
#include "runtime/process/directives.h"
#include "runtime/process/error.h"

namespace libacc::gcc {
namespace {

struct LaunchOptions {
  Geometry geometry;
  int async = static_cast<int>(QueueId::kSync);
  Waits waits;
};

// Each tag has a code in its top four bits and an operand in its low sixteen.
LaunchOptions ReadTags(va_list* arguments) {
  enum Code : uint32_t { kSizes = 1, kAsync = 2, kWait = 3 };
  constexpr int kOperandFollows = 0xffff;

  LaunchOptions options;
  Geometry& geometry = options.geometry;
  while (const uint32_t tag = va_arg(*arguments, uint32_t)) {
    const int operand = static_cast<int>(tag & 0xffff);
    switch (tag >> 28) {
      case kSizes:
        if (operand & 1) geometry.gangs = va_arg(*arguments, int);
        if (operand & 2) geometry.workers = va_arg(*arguments, int);
        if (operand & 4) geometry.vector_length = va_arg(*arguments, int);
        break;
      case kAsync:
        options.async =
            operand == kOperandFollows ? va_arg(*arguments, int) : operand;
        break;
      case kWait:
        options.waits = ReadWaits(static_cast<int16_t>(operand), arguments);
        break;
      default:
        Fail(absl::UnimplementedError(absl::StrFormat(
            "the compiler passed the unknown launch argument 0x%x", tag)));
    }
  }
  return options;
}

void RunOnHost(ThreadState& thread, const MapEntries& entries,
               Command command) {
  ForEachBaseSlot(entries, [&](size_t i, HostAddress base) {
    entries.addresses[i] = base.pointer();
  });
  command.operation = Operation::kComputeOnHost;
  command.host_arguments = entries.addresses;
  Perform(thread, command);
}

void RunOnDevice(ThreadState& thread, const MapEntries& entries,
                 Command command) {
  SettleDeclaredData(thread, entries);
  DeviceRuntime& device = thread.device();
  // A library's constructor may launch a kernel ahead of its image.
  if (!device.program().Has(command.kernel)) [[unlikely]] {
    RegisterEarly(reinterpret_cast<const void*>(command.kernel));
  }
  Decoder decoder(thread, entries, Decoder::Purpose::kCompute);
  decoder.CompleteFor(device.program(), command.kernel);
  const QueueId queue = command.directive.queue;
  ComputeConstruct construct = decoder.construct(queue);
  const DescriptorCopies copies(device.environment(), construct.cells, queue);
  construct.views = copies.views();
  command.directive = construct.directive;
  command.construct = &construct;
  Perform(thread, command);
}

}  // namespace

extern "C" {

void GOACC_parallel_keyed(int flags, HostFunction function, size_t count,
                          void** addresses, const size_t* sizes,
                          const uint16_t* kinds, ...) {
  LIBACC_ENTRY_POINT("compute construct");
  va_list arguments;
  va_start(arguments, kinds);
  const LaunchOptions options = ReadTags(&arguments);
  va_end(arguments);

  ThreadState& thread = BeginDirective();
  const MapEntries entries = {count, addresses, sizes, kinds};
  const Command command = {.operation = Operation::kCompute,
                           .directive = {.queue = thread.Queue(options.async)},
                           .waits = ToClauses(options.waits),
                           .advice = kWrappersKnowMore,
                           .kernel = function,
                           .geometry = options.geometry};
  if (StaysOnHost(flags) || thread.device().shares_memory()) {
    RunOnHost(thread, entries, command);
  } else {
    RunOnDevice(thread, entries, command);
  }
}

// libacc defines every OpenACC symbol of libgomp's, or a program could end up
// on both. These are GCC 5's, whose code libgomp too runs only on the host.
void GOACC_parallel() {
  LIBACC_ENTRY_POINT("compute construct");
  Fail(absl::UnimplementedError(
      "this code was compiled by GCC 5; compile it with GCC 12 or later"));
}
int GOACC_get_num_threads() { return 1; }
int GOACC_get_thread_num() { return 0; }

}  // extern "C"
}  // namespace libacc::gcc
