#include "runtime/facts/call.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "runtime/facts/implicit.h"
#include "runtime/gcc/declared_lifetimes.h"
#include "runtime/process/error.h"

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

}  // namespace

Call::Call(const accx_site* site, const intptr_t* values,
           const void* return_address)
    : known_(InternSite(Checked(site))),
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

Command Call::ToCommand(Operation operation) {
  gcc::ReleaseEndedData();
  if (clauses_.is_unsettled && operation != Operation::kComputeOnHost) {
    const DataEnvironment& environment = thread_.device().environment();
    SettleImplicit(clauses_, [&](HostRange range) {
      return static_cast<bool>(environment.Locate(range).device);
    });
  }
  const Options& options = clauses_.options;
  const bool is_bare_wait =
      operation == Operation::kWait && options.waits.empty();
  return {operation,
          {clauses_.data, clauses_.pointers, thread_.Queue(options.async)},
          clauses_.updates,
          {options.waits, options.waits_for_all || is_bare_wait,
           options.wait_device}};
}

bool Call::QueuesImplicitResults() const {
  DeviceRuntime& device = thread_.device();
  if (thread_.Queue(clauses_.options.async) == QueueId::kSync ||
      device.shares_memory()) {
    return false;
  }
  DataEnvironment& environment = device.environment();
  return std::ranges::any_of(clauses_.data, [&](const DataClause& clause) {
    // `default(present)` copies a struct of which only members are present.
    const bool may_copy =
        clause.action == Action::kCopy || clause.action == Action::kPresent;
    return clause.implicit && may_copy && !clause.is_unwritten &&
           !environment.Locate(clause.range).device &&
           LockedEnvironment(environment)
               .table()
               .WholesOverlapping(clause.range)
               .empty();
  });
}

void Call::FailWithKind() const {
  Fail(absl::UnimplementedError(
      absl::StrCat("the compiler passed a site of kind ", kind(),
                   " to the wrong function")));
}

}  // namespace libacc::facts
