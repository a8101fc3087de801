// Decides which loops of a compute construct run in parallel, and how
// (OpenACC 3.3, sections 2.5.3 and 2.9). docs/loops.md has the rules.
//
// Both passes take a construct of the current function before its variables are
// captured. It should still be part of that function's body, so that they can
// see which scalars are used after it.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_LOOPS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_LOOPS_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

struct LoopOptions {
  bool report = false;  // Report each loop's schedule.
  bool is_fortran = false;
};

// Changes an OACC_PARALLEL in place.
void ScheduleLoops(tree parallel, const LoopOptions& options);

// Returns what the host runs in place of an OACC_KERNELS, inside its data
// region. Each launch in it is an OACC_PARALLEL, and shares
// with the host the scalars that no clause names.
tree SplitKernels(tree kernels, const LoopOptions& options);

// Whether each launch of that result must have ended before the host goes on,
// even under `async`, because values pass through the host's memory.
bool HostTakesPart(tree statements);

// Adds the clause of each variable to the construct's part of the report.
void ReportImplicitData(tree construct,
                        const std::map<std::string, std::string>& clauses);
// Prints all parts, in the order of the source.
void PrintReport();

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_LOOPS_H_
