// Tells the programmer what became of each loop.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_REPORT_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_REPORT_H_

#include "tools/installed/compiler/plugin/loops/counted_loop.h"
#include "tools/installed/compiler/plugin/loops/loops.h"

namespace libacc::plugin {

// A remark that needs no note.
inline constexpr std::string_view kTooShort = "it is too short to gain";

std::vector<Loop*> InOrderOfText(tree code, Loops& loops);

// Adds to the report if that is asked for. Otherwise it gives a note if all the
// construct's loops stay on one thread, and the program did not ask for that.
void Report(tree construct, const std::vector<Loop*>& loops,
            const LoopOptions& options);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_REPORT_H_
