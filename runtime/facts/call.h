// What the entry points of accx_facts.h do alike.

#ifndef RUNTIME_FACTS_CALL_H_
#define RUNTIME_FACTS_CALL_H_

#include "include/accx_facts.h"
#include "runtime/base/call_site.h"
#include "runtime/facts/decoder.h"
#include "runtime/facts/known_site.h"
#include "runtime/process/directives.h"

namespace libacc::facts {

// One call from the program: its call site, and its decoded clauses. A bad site
// or value ends the process.
class Call {
 public:
  Call(const accx_site* site, const intptr_t* values,
       const void* return_address);

  const KnownSite& known() const { return known_; }
  int kind() const { return known_.site.kind; }
  ThreadState& thread() const { return thread_; }
  const Options& options() const { return clauses_.options; }
  const Clauses& clauses() const { return clauses_; }

  // The directive, as the current device is to get it.
  Command ToCommand(Operation operation);

  // After ToCommand: whether an `async` construct will copy back data that no
  // clause names. The program may change or leave that before its next `wait`.
  bool QueuesImplicitResults() const;

  [[noreturn]] void FailWithKind() const;

 private:
  const KnownSite& known_;
  const CallScope scope_;
  ThreadState& thread_;
  Clauses clauses_;
};

}  // namespace libacc::facts

#endif  // RUNTIME_FACTS_CALL_H_
