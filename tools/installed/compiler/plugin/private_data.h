// The private and firstprivate clauses (2.5.13, 2.5.14, 2.9.10).
//
//   !$acc loop private(w)             !$acc loop
//   do i = 1, n                       do i = 1, n
//     w(1) = ...                        w' = w, with its data in new memory
//                                       w'(1) = ...

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_PRIVATE_DATA_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_PRIVATE_DATA_H_

#include "tools/installed/compiler/plugin/clauses.h"
#include "tools/installed/compiler/plugin/scratch.h"

namespace libacc::plugin {

// `outer` is a scope around the loop or construct, and declares new variables.
void MakePrivateToLoop(tree loop, const Section& section, Scope& outer);
void MakePrivateToGang(tree construct, const Section& section);
void MakeFirstPrivate(tree construct, const Named& named, Cells& cells,
                      Scope& host);

// Makes `*code` use new memory for the section. Returns the base address there.
tree RedirectToScratch(tree* code, const Section& section, Scope& scope);

// The loop that is all of a construct's work, or null.
tree SoleLoop(tree construct);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_PRIVATE_DATA_H_
