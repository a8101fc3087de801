#include "tools/installed/compiler/plugin/scratch.h"

#include "tools/installed/compiler/plugin/callees.h"
#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/lane_sharing.h"
#include "tools/installed/compiler/plugin/usage.h"
// GCC's other headers come after its main ones.
#include "gomp-constants.h"

namespace libacc::plugin {
namespace {

constexpr int64_t kAlignment = 16;
constexpr int64_t kLargestInSharedMemory = 16 << 10;
constexpr int64_t kLargestOnStack = 64 << 10;
// A routine's small arrays stay off the heap, which is slow and small.
constexpr int64_t kSmallBytes = 512;

// The finest of the units that run some code apart from each other.
enum class Level : uint8_t { kGang, kWorker, kLane };

enum class Home : uint8_t { kStack, kSharedMemory, kScratch };

Level LevelOf(tree loop, Level outer) {
  tree clauses = OMP_FOR_CLAUSES(loop);
  if (FindClause(clauses, OMP_CLAUSE_VECTOR)) return Level::kLane;
  if (FindClause(clauses, OMP_CLAUSE_WORKER)) return Level::kWorker;
  if (FindClause(clauses, OMP_CLAUSE_GANG) ||
      FindClause(clauses, OMP_CLAUSE_SEQ)) {
    return outer;
  }
  return HasParallelLoop(OMP_FOR_BODY(loop)) ? Level::kWorker : Level::kLane;
}

// gfortran does not declare these built-in functions.
tree Ask(built_in_function question, const char* name, int axis) {
  tree function = builtin_decl_explicit(question);
  if (!function) {
    function = build_fn_decl(
        name, build_function_type_list(integer_type_node, integer_type_node,
                                       NULL_TREE));
    set_decl_built_in_function(function, BUILT_IN_NORMAL, question);
    set_builtin_decl(question, function, /*implicit_p=*/false);
  }
  return Word(
      build_call_expr(function, 1, build_int_cst(integer_type_node, axis)));
}

tree UnitNumber(Level level) {
  tree number = Word(int64_t{0});
  for (int axis = GOMP_DIM_GANG; axis <= static_cast<int>(level); ++axis) {
    if (axis != GOMP_DIM_GANG) {
      number = Times(number, Ask(BUILT_IN_GOACC_PARLEVEL_SIZE,
                                 "__builtin_goacc_parlevel_size", axis));
    }
    number = Plus(number, Ask(BUILT_IN_GOACC_PARLEVEL_ID,
                              "__builtin_goacc_parlevel_id", axis));
  }
  return number;
}

tree NewBuffer(int64_t bytes, Scope& scope) {
  tree buffer = scope.Declare(
      build_array_type_nelts(char_type_node, std::max<int64_t>(bytes, 1)));
  SET_DECL_ALIGN(buffer, kAlignment * BITS_PER_UNIT);
  DECL_USER_ALIGN(buffer) = true;  // Or the kernel's copy would lose it.
  return fold_convert(ptr_type_node, AddressOf(buffer));
}

// The statement `pointer = accx_scratch_marker(bytes)`, if a scope has one.
tree* RequestOf(tree scope) {
  if (TREE_CODE(scope) != BIND_EXPR) return nullptr;
  tree* request = nullptr;
  Walk(&BIND_EXPR_BODY(scope), [&](tree* node) {
    if (TREE_CODE(*node) == MODIFY_EXPR &&
        CalleeOf(TREE_OPERAND(*node, 1)) == "accx_scratch_marker") {
      request = &TREE_OPERAND(*node, 1);
    }
    return TREE_CODE(*node) == STATEMENT_LIST ? Next::kEnter : Next::kSkip;
  });
  return request;
}

// `lanes_share` rules out the stack, of which each lane has its own.
void ServeFromHeap(tree* scope, tree* request, bool lanes_share) {
  Scope outer;
  tree block = outer.Declare(ptr_type_node);
  outer.Add(Assign(block, null_pointer_node));
  tree bytes = CALL_EXPR_ARG(*request, 0);
  *request = build2(MODIFY_EXPR, ptr_type_node, block,
                    build_call_expr(builtin_decl_explicit(BUILT_IN_MALLOC), 1,
                                    fold_convert(size_type_node, bytes)));
  if (!lanes_share) {
    *request = build3(
        COND_EXPR, ptr_type_node,
        build2(LE_EXPR, boolean_type_node, Word(bytes), Word(kSmallBytes)),
        NewBuffer(kSmallBytes, outer), *request);
  }
  outer.Add(Finally(
      *scope,
      If(IsNonZero(block),
         build_call_expr(builtin_decl_explicit(BUILT_IN_FREE), 1, block))));
  *scope = outer.Finish();
}

// A variable-length array becomes a request, as the device has no alloca.
void RequestVariableArrays(tree* code) {
  Walk(code, [&](tree* node) {
    if (TREE_CODE(*node) != STATEMENT_LIST) return Next::kEnter;
    for (auto i = tsi_start(*node); !tsi_end_p(i); tsi_next(&i)) {
      tree array = VariableArrayOf(tsi_stmt(i));
      if (!array || DECL_HAS_VALUE_EXPR_P(array)) continue;
      Scope rest;
      tree memory = RequestScratch(TYPE_SIZE_UNIT(TREE_TYPE(array)), rest);
      tree later = TakeRest(i);
      ReplaceObject(&later, array, ObjectAt(memory, TREE_TYPE(array)));
      rest.Add(later);
      // Its declaration still computes the sizes of its type.
      SET_DECL_VALUE_EXPR(array, ObjectAt(null_pointer_node, TREE_TYPE(array)));
      DECL_HAS_VALUE_EXPR_P(array) = DECL_IGNORED_P(array) = true;
      append_to_statement_list_force(rest.Finish(), node);
      break;
    }
    return Next::kEnter;
  });
}

class Placer {
 public:
  Placer() = default;  // For a routine.
  Placer(tree launch, Cells& cells, Scope& host)
      : launch_(launch), cells_(&cells), host_(&host) {}

  void Run(tree* body) {
    RequestVariableArrays(body);
    KeepScalarsThatLanesSet(body);
    Visit(body, Level::kGang, /*owns_shared_memory=*/launch_ != NULL_TREE);
  }

 private:
  void Visit(tree* code, Level level, bool owns_shared_memory) {
    Walk(code, [&](tree* node) {
      if (TREE_CODE(*node) == OACC_LOOP) {
        VisitLoop(*node, level);
        return Next::kSkip;
      }
      if (TREE_CODE(*node) != BIND_EXPR) return Next::kEnter;
      tree scope = *node;
      for (tree array = BIND_EXPR_VARS(scope); array;
           array = DECL_CHAIN(array)) {
        Place(array, &BIND_EXPR_BODY(scope), level, owns_shared_memory);
      }
      if (tree* request = RequestOf(scope)) Serve(node, request, level);
      Visit(&BIND_EXPR_BODY(scope), level, owns_shared_memory);
      return Next::kSkip;
    });
  }

  void VisitLoop(tree loop, Level outer) {
    const Level level = LevelOf(loop, outer);
    const bool is_gang_loop =
        launch_ && level == Level::kGang &&
        FindClause(OMP_FOR_CLAUSES(loop), OMP_CLAUSE_GANG);
    RemoveClauses(&OMP_FOR_CLAUSES(loop), [&](tree clause) {
      return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_PRIVATE &&
             Place(OMP_CLAUSE_DECL(clause), &OMP_FOR_BODY(loop), level,
                   is_gang_loop) == Home::kScratch;
    });
    Visit(&OMP_FOR_BODY(loop), level, is_gang_loop);
  }

  Home Place(tree variable, tree* code, Level level,
             bool owns_shared_memory) const {
    const Home home = HomeOf(variable, *code, level, owns_shared_memory);
    if (home == Home::kScratch) MoveToScratch(variable, code);
    if (home == Home::kSharedMemory) {
      // GCC puts it there if its address is taken.
      Scope scope;
      scope.Add(MakeVisibleToAll(variable));
      scope.Add(*code);
      *code = scope.Finish();
    }
    return home;
  }

  Home HomeOf(tree variable, tree code, Level level,
              bool owns_shared_memory) const {
    if (level == Level::kLane || !VAR_P(variable) || is_global_var(variable) ||
        TREE_READONLY(variable) || DECL_HAS_VALUE_EXPR_P(variable) ||
        !DECL_SIZE_UNIT(variable) ||
        !tree_fits_shwi_p(DECL_SIZE_UNIT(variable))) {
      return Home::kStack;
    }
    const bool is_temporary =
        DECL_ARTIFICIAL(variable) && !HasAttribute(variable, kPrivate);
    if (is_temporary && TREE_CODE(TREE_TYPE(variable)) == RECORD_TYPE)
      return Home::kStack;
    if (owns_shared_memory && !is_temporary &&
        tree_to_shwi(DECL_SIZE_UNIT(variable)) > kLargestInSharedMemory)
      return Home::kScratch;
    // What lanes only read is right on the stack too, but is copied to each.
    const bool is_cheap_to_share = launch_ && !is_temporary &&
                                   !IsScalar(TREE_TYPE(variable)) &&
                                   !DECL_INITIAL(variable);
    if (is_cheap_to_share ? !HasParallelLoop(code)
                          : !LanesMayWrite(variable, code))
      return Home::kStack;
    return owns_shared_memory && !is_temporary ? Home::kSharedMemory
                                               : Home::kScratch;
  }

  static void MoveToScratch(tree variable, tree* code) {
    Walk(code, [&](tree* node) {
      if (TREE_CODE(*node) == DECL_EXPR && DECL_EXPR_DECL(*node) == variable &&
          DECL_INITIAL(variable)) {
        *node = build2(INIT_EXPR, TREE_TYPE(variable), variable,
                       std::exchange(DECL_INITIAL(variable), NULL_TREE));
      }
      return Next::kEnter;
    });
    Scope scope;
    tree memory = RequestScratch(DECL_SIZE_UNIT(variable), scope);
    // An atomic operation knows its target only by one and the same pointer.
    tree type = TREE_TYPE(variable);
    tree pointer =
        IsScalar(type)
            ? scope.Keep(fold_convert(build_pointer_type(type), memory))
            : memory;
    const auto moved = [&](tree node) {
      if (pointer != memory && TREE_CODE(node) == ADDR_EXPR &&
          TREE_OPERAND(node, 0) == variable) {
        return fold_convert(TREE_TYPE(node), pointer);
      }
      return node == variable ? ObjectAt(pointer, type) : NULL_TREE;
    };
    Rewrite(code, moved);
    for (tree procedure : ContainedProcedures())
      Rewrite(&DECL_SAVED_TREE(procedure), moved);
    scope.Add(*code);
    *code = scope.Finish();
  }

  void Serve(tree* scope, tree* request, Level level) {
    tree bytes = CALL_EXPR_ARG(*request, 0);
    if (level == Level::kLane && tree_fits_shwi_p(bytes) &&
        tree_to_shwi(bytes) <= kLargestOnStack) {
      Scope outer;
      *request = NewBuffer(tree_to_shwi(bytes), outer);
      outer.Add(*scope);
      *scope = outer.Finish();
    } else if (tree known = launch_ ? KnownToHost(bytes) : NULL_TREE) {
      ServeFromScratch(request, known, level);
    } else {
      ServeFromHeap(scope, request, HasParallelLoop(*scope));
    }
  }

  // The same value in code for the host; null if the kernel may change it.
  tree KnownToHost(tree value) const {
    const std::vector<Usage> usages = FindUsage(launch_);
    bool is_known = true;
    std::function<tree(tree)> visit = [&](tree node) -> tree {
      if (TREE_CODE(node) == SAVE_EXPR) {
        tree inner = TREE_OPERAND(node, 0);
        Rewrite(&inner, visit);
        return inner;
      }
      if (IsVariable(node)) {
        const auto usage = std::ranges::find(usages, node, &Usage::variable);
        is_known &= usage != usages.end() && usage->is_exposed &&
                    !usage->is_written && !usage->is_reduced;
      }
      is_known &= TREE_CODE(node) != CALL_EXPR;
      return NULL_TREE;
    };
    Rewrite(&value, visit);
    return is_known ? value : NULL_TREE;
  }

  void ServeFromScratch(tree* request, tree bytes, Level level) {
    constexpr accx_item_kind kKinds[] = {accx_item_gang_scratch,
                                         accx_item_worker_scratch,
                                         accx_item_lane_scratch};
    tree stride = host_->Keep(fold_build2(BIT_AND_EXPR, ptrdiff_type_node,
                                          Plus(bytes, Word(kAlignment - 1)),
                                          Word(-kAlignment)));
    tree memory = host_->Declare(ptr_type_node);
    host_->Add(Assign(memory, null_pointer_node));
    (*cells_)[memory] = {
        kKinds[static_cast<int>(level)], {stride}, "private data"};
    *request =
        fold_build_pointer_plus(memory, Times(UnitNumber(level), stride));
  }

  const tree launch_ = NULL_TREE;
  Cells* const cells_ = nullptr;
  Scope* const host_ = nullptr;
};

}  // namespace

tree RequestScratch(tree bytes, Scope& scope) {
  tree memory = scope.Declare(ptr_type_node);
  AddAttribute(memory, kPrivate);
  scope.Add(Assign(memory, Call(Routine::kScratchMarker, {Word(bytes)})));
  return memory;
}

void PlaceScratch(tree launch, Cells& cells, Scope& host) {
  Placer(launch, cells, host).Run(&OMP_BODY(launch));
}

void PlaceScratchInRoutine(tree* body) { Placer().Run(body); }

}  // namespace libacc::plugin
