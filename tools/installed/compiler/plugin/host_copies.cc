#include "tools/installed/compiler/plugin/trees.h"
// GCC's headers come first.
#include "tools/installed/compiler/plugin/host_copies.h"

namespace libacc::plugin {
namespace {

// GCC collects no garbage until its heap has twice this size. By default that
// is 256 MiB, and rewriting the kernels leaves much garbage.
constexpr int kHeapKibibytes = 40 << 10;

void Lighten(gcc_options& options) {
  options.x_optimize = 1;
  for (int* const flag :
       {&options.x_flag_code_hoisting, &options.x_flag_crossjumping,
        &options.x_flag_cse_follow_jumps,
        &options.x_flag_expensive_optimizations, &options.x_flag_gcse,
        &options.x_flag_isolate_erroneous_paths_dereference,
        &options.x_flag_lra_remat, &options.x_flag_optimize_strlen,
        &options.x_flag_peephole2, &options.x_flag_rerun_cse_after_loop,
        &options.x_flag_schedule_insns_after_reload,
        &options.x_flag_store_merging, &options.x_flag_thread_jumps,
        &options.x_flag_tree_loop_distribute_patterns, &options.x_flag_tree_pre,
        &options.x_flag_tree_tail_merge, &options.x_flag_tree_vrp}) {
    *flag = 0;
  }
}

void LightenKernels(void* /*event*/, void* /*user*/) {
  if (!ENABLE_OFFLOADING || !flag_openacc) return;
  cgraph_node* node;
  FOR_EACH_DEFINED_FUNCTION(node) {
    if (!HasAttribute(node->decl, "omp target entrypoint")) continue;
    if (opt_for_fn(node->decl, optimize) >= 2)
      ChangeOptions(node->decl, Lighten);
    if (!global_options_set.x_param_ggc_min_heapsize) {
      param_ggc_min_heapsize = MIN(param_ggc_min_heapsize, kHeapKibibytes);
    }
  }
}

}  // namespace

void RegisterHostCopies(const char* plugin_name) {
  register_callback(plugin_name, PLUGIN_ALL_IPA_PASSES_END, LightenKernels,
                    nullptr);
}

}  // namespace libacc::plugin
