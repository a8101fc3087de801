#include "tools/installed/compiler/plugin/launch_pass.h"

#include "tools/installed/compiler/plugin/lane_sharing.h"
#include "tools/installed/compiler/plugin/site.h"
#include "tools/installed/compiler/plugin/unused_results.h"
// GCC's other headers come after its main ones, and in this order.
// clang-format off
#include "context.h"
#include "tree-pass.h"
#include "gimple.h"
#include "gimple-iterator.h"
// clang-format on

namespace libacc::plugin {
namespace {

constexpr unsigned kFirstSharedArgument = 2;

bool IsMarker(gimple* statement) {
  return is_gimple_call(statement) &&
         gimple_call_fndecl(statement) == DeclarationOf(Routine::kLaunchMarker);
}

void RedirectSlot(gimple* statement, gimple* marker) {
  if (!gimple_assign_single_p(statement)) return;
  for (unsigned i = kFirstSharedArgument; i < gimple_call_num_args(marker);
       i += 2) {
    if (operand_equal_p(gimple_assign_rhs1(statement),
                        gimple_call_arg(marker, i))) {
      gimple_assign_set_rhs1(statement,
                             unshare_expr(gimple_call_arg(marker, i + 1)));
      gimple_assign_set_rhs_code(statement,
                                 TREE_CODE(gimple_assign_rhs1(statement)));
      return;
    }
  }
}

bool HasReduction(tree kernel) {
  basic_block block;
  FOR_EACH_BB_FN(block, DECL_STRUCT_FUNCTION(kernel)) {
    for (auto i = gsi_start_bb(block); !gsi_end_p(i); gsi_next(&i)) {
      if (gimple_call_internal_p(gsi_stmt(i), IFN_GOACC_REDUCTION)) return true;
    }
  }
  return false;
}

// No branch lies between a marker and its launch.
void RedirectLaunch(gimple_stmt_iterator i) {
  gimple* const marker = gsi_stmt(i);
  for (;; gsi_next(&i)) {
    while (gsi_end_p(i)) i = gsi_start_bb(single_succ(gsi_bb(i)));
    if (gimple_call_builtin_p(gsi_stmt(i)) &&
        NameOf(gimple_call_fndecl(gsi_stmt(i)))
            .ends_with("GOACC_parallel_keyed")) {
      break;
    }
    RedirectSlot(gsi_stmt(i), marker);
  }
  gimple* const old = gsi_stmt(i);
  tree kernel = TREE_OPERAND(gimple_call_arg(old, 1), 0);
  OptimizeForLanes(kernel, HasReduction(kernel));
  gcall* const launch =
      gimple_build_call(DeclarationOf(Routine::kLaunch), 6,
                        gimple_call_arg(marker, 0), gimple_call_arg(marker, 1),
                        gimple_call_arg(old, 1), gimple_call_arg(old, 2),
                        gimple_call_arg(old, 3), gimple_call_arg(old, 4));
  gsi_replace(&i, launch, false);
}

constexpr pass_data kPassData = {.type = GIMPLE_PASS,
                                 .name = "accx_launch",
                                 .properties_required = PROP_cfg};

class LaunchPass : public gimple_opt_pass {
 public:
  LaunchPass() : gimple_opt_pass(kPassData, g) {}

  bool gate(function* /*body*/) override { return flag_openacc; }

  unsigned execute(function* body) override {
    bool has_new_call = false;
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
      for (gimple_stmt_iterator i = gsi_start_bb(block); !gsi_end_p(i);) {
        if (!IsMarker(gsi_stmt(i))) {
          has_new_call |= RedirectIfResultIsUnused(gsi_stmt(i));
          gsi_next(&i);
          continue;
        }
        RedirectLaunch(i);
        gsi_remove(&i, true);
        has_new_call = true;
      }
    }
    return has_new_call ? TODO_rebuild_cgraph_edges : 0;
  }
};

}  // namespace

// Every function comes to the pass `ssa`, also those that OpenMP has split off.
void RegisterLaunchPass(const char* plugin_name) {
  register_pass_info position = {new LaunchPass, "ssa", 1,
                                 PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

}  // namespace libacc::plugin
