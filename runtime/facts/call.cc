#include "runtime/facts/call.h"

#include "absl/strings/str_cat.h"
#include "include/openacc.h"
#include "runtime/data/leftovers.h"
#include "runtime/facts/implicit.h"
#include "runtime/process/directives.h"
#include "runtime/process/error.h"
#include "runtime/process/waits.h"

namespace libacc::facts {
namespace {

const accx_site& Checked(const accx_site* site) {
  if (site == nullptr) [[unlikely]] {
    Fail(acc_error_invalid_null_pointer,
         absl::InvalidArgumentError("the site of a directive is null"));
  }
  if (site->version != ACCX_FACTS_VERSION) [[unlikely]] {
    Fail(absl::UnimplementedError(absl::StrCat(
        "this code was compiled for version ", site->version,
        " of accx_facts.h, but this libacc has version ", ACCX_FACTS_VERSION,
        "\n  Compile it with this libacc's wrappers.")));
  }
  return *site;
}

// Streams of two devices can't be ordered, so the host waits.
void AwaitOtherDevice(const Options& options) {
  if (options.waits_for_all) acc_wait_all_device(*options.wait_device);
  for (const int queue : options.waits) {
    acc_wait_device(queue, *options.wait_device);
  }
}

}  // namespace

Call::Call(const accx_site* site, const intptr_t* values,
           const void* return_address)
    : known_(Know(Checked(site))),
      scope_({&known_.caller, return_address}),
      thread_(ThreadState::Get()) {
  const absl::Status status = Decode(*site, known_.names, values, clauses_);
  if (status.ok()) [[likely]] {
    return;
  }
  Fail(absl::IsInvalidArgument(status) ? acc_error_invalid_data_section
                                       : acc_error_other,
       status);
}

Directive Call::Begin(EventKind event) {
  ReleaseEndedData();
  const QueueId queue = thread_.Queue(options().async);
  if (options().waits_for_all || !options().waits.empty()) {
    start_.Raise(event, thread_.device().id(), queue);
    AwaitClauses(queue);
  }
  if (clauses_.has_inferred && !thread_.device().shares_memory()) {
    const DataEnvironment& environment = thread_.device().environment();
    SettleImplicit(clauses_, [&](HostRange range) {
      return static_cast<bool>(environment.Locate(range).device);
    });
  }
  return {clauses_.data, clauses_.pointers, queue};
}

void Call::AwaitClauses(QueueId waiting) const {
  const Options& options = clauses_.options;
  if (options.wait_device.has_value() &&
      *options.wait_device != thread_.device_id().number) {
    return AwaitOtherDevice(options);
  }
  if (options.waits_for_all) WaitAll(thread_.device(), waiting);
  for (const int queue : options.waits) {
    Wait(thread_.device(), thread_.Queue(queue), waiting);
  }
}

void Call::FailWithKind() const {
  Fail(absl::UnimplementedError(
      absl::StrCat("the compiler passed a site of kind ", kind(),
                   " to the wrong function")));
}

}  // namespace libacc::facts
