#include "tools/installed/compiler/plugin/trees.h"
// GCC's headers come first.
#include "tools/installed/compiler/plugin/offload_stream.h"
// GCC's other headers come after its main ones, and in this order.
// clang-format off
#include "context.h"
#include "tree-pass.h"
#include "gimple.h"
#include "lto-streamer.h"
// clang-format on

namespace libacc::plugin {
namespace {

constexpr char kNoCanary[] = "no_stack_protector";

// The host returns a small struct in registers, and the GPU in memory. The pass
// `nrv` crashes on that, but leaves a result with a name alone.
void NameResult(tree function) {
  tree result = DECL_RESULT(function);
  if (result && AGGREGATE_TYPE_P(TREE_TYPE(result)) && !DECL_NAME(result))
    DECL_NAME(result) = get_identifier("result");
}

// At -O0 a struct of 16 bytes may get a register, and the back end crashes if
// that is live where the threads fork.
void KeepWideStructsInMemory(function* body) {
  unsigned index;
  tree variable;
  FOR_EACH_LOCAL_DECL(body, index, variable) {
    if (AGGREGATE_TYPE_P(TREE_TYPE(variable)) && DECL_MODE(variable) == TImode)
      TREE_ADDRESSABLE(variable) = true;
  }
}

// With -fPIC, GCC may call a function by a local alias, and the GPU has no
// aliases. The host's version gets its own again after the streams.
void RemoveLocalAlias(cgraph_node* function) {
  ipa_ref* reference;
  FOR_EACH_ALIAS(function, reference) {
    auto* const alias = as_a<cgraph_node*>(reference->referring);
    if (!std::string_view(alias->asm_name()).ends_with("localalias")) continue;
    while (cgraph_edge* const call = alias->callers) {
      call->redirect_callee(function);
      if (call->call_stmt)
        gimple_call_set_fndecl(call->call_stmt, function->decl);
    }
    if (!alias->referred_to_p()) alias->remove();
    return;
  }
}

// -Ofast lets `if (c) *p = 1` store the old value when `c` is false, which
// undoes the store of another thread.
void ForbidInventedStores(gcc_options& options) {
  options.x_flag_store_data_races = 0;
}

// What may hold for the host's version too.
void PrepareFunctions(void* /*event*/, void* /*user*/) {
  cgraph_node* node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
    if (!node->offloadable) continue;
    NameResult(node->decl);
    if (!opt_for_fn(node->decl, optimize))
      KeepWideStructsInMemory(DECL_STRUCT_FUNCTION(node->decl));
    if (opt_for_fn(node->decl, flag_store_data_races))
      ChangeOptions(node->decl, ForbidInventedStores);
    RemoveLocalAlias(node);
  }
}

// What must hold only while GCC writes for the GPU.
class GpuConventions {
 public:
  void Adopt() {
    cgraph_node* node;
    FOR_EACH_FUNCTION(node) {
      if (!node->offloadable) continue;
      // The GPU's library has nothing that -fstack-protector calls.
      if (flag_stack_protect > 0 && !HasAttribute(node->decl, kNoCanary)) {
        AddAttribute(node->decl, kNoCanary);
        unprotected_.push_back(node->decl);
      }
      // A call would omit the result's address, which the prototype has.
      tree type = TYPE_MAIN_VARIANT(TREE_TYPE(TREE_TYPE(node->decl)));
      for (; type; type = TYPE_NEXT_VARIANT(type)) {
        if (TYPE_EMPTY_P(type)) empty_types_.push_back(type);
        TYPE_EMPTY_P(type) = false;
      }
    }
  }

  void Drop() {
    for (tree function : std::exchange(unprotected_, {})) {
      DECL_ATTRIBUTES(function) =
          remove_attribute(kNoCanary, DECL_ATTRIBUTES(function));
    }
    for (tree type : std::exchange(empty_types_, {})) TYPE_EMPTY_P(type) = true;
  }

 private:
  std::vector<tree> unprotected_;
  std::vector<tree> empty_types_;
};

GpuConventions conventions;

// GCC asks for a summary ahead of the GPU's stream, and then of -flto's.
void BeforeStream() {
  if (lto_stream_offload_p) {
    conventions.Adopt();
  } else {
    conventions.Drop();
  }
}

constexpr pass_data kPassData = {.type = IPA_PASS, .name = "accx_stream"};

class StreamPass : public ipa_opt_pass_d {
 public:
  StreamPass()
      : ipa_opt_pass_d(kPassData, g, nullptr, BeforeStream, nullptr, nullptr,
                       nullptr, nullptr, 0, nullptr, nullptr) {}

  unsigned execute(function* /*body*/) override {
    conventions.Drop();
    return 0;
  }
};

}  // namespace

// `whole-program` is the first pass after the streams.
void RegisterOffloadStream(const char* plugin_name) {
  register_callback(plugin_name, PLUGIN_EARLY_GIMPLE_PASSES_START,
                    PrepareFunctions, nullptr);
  register_pass_info position = {new StreamPass, "whole-program", 1,
                                 PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

}  // namespace libacc::plugin
