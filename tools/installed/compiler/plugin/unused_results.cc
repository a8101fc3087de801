#include "tools/installed/compiler/plugin/unused_results.h"

#include "tools/installed/compiler/plugin/site.h"

// GCC's other headers come after its main ones.
#include "gimple.h"

namespace libacc::plugin {

bool RedirectIfResultIsUnused(gimple* statement) {
  if (!is_gimple_call(statement) || gimple_call_lhs(statement) ||
      gimple_call_num_args(statement) != 2) {
    return false;
  }
  tree callee = gimple_call_fndecl(statement);
  // A source may define a function of that name, or C++ have one in a
  // namespace.
  if (!callee || !DECL_EXTERNAL(callee) ||
      !NameOf(callee).starts_with("acc_") ||
      !POINTER_TYPE_P(TREE_TYPE(TREE_TYPE(callee)))) {
    return false;
  }
  const std::string_view name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(callee));
  const bool copies = name == "acc_copyin" || name == "acc_pcopyin" ||
                      name == "acc_present_or_copyin";
  const bool creates = name == "acc_create" || name == "acc_pcreate" ||
                       name == "acc_present_or_create";
  if (!copies && !creates) return false;
  tree routine = DeclarationOf(copies ? Routine::kCopyIn : Routine::kCreate);
  gimple_call_set_fndecl(statement, routine);
  gimple_call_set_fntype(as_a<gcall*>(statement), TREE_TYPE(routine));
  return true;
}

}  // namespace libacc::plugin
