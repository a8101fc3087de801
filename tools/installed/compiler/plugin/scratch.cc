#include "tools/installed/compiler/plugin/scratch.h"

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
      tree statement = StripCasts(tsi_stmt(i));
      if (TREE_CODE(statement) != DECL_EXPR) continue;
      tree array = DECL_EXPR_DECL(statement);
      if (!VAR_P(array) || !DECL_SIZE_UNIT(array) ||
          TREE_CONSTANT(DECL_SIZE_UNIT(array)) ||
          DECL_HAS_VALUE_EXPR_P(array)) {
        continue;
      }
      Scope rest;
      tree memory = RequestScratch(TYPE_SIZE_UNIT(TREE_TYPE(array)), rest);
      tree later = alloc_stmt_list();
      for (tsi_next(&i); !tsi_end_p(i); tsi_delink(&i)) {
        append_to_statement_list_force(tsi_stmt(i), &later);
      }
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
  Placer(tree launch, Cells& cells, Scope& host)
      : launch_(launch), cells_(cells), host_(host) {}

  void Run() {
    RequestVariableArrays(&OMP_BODY(launch_));
    Visit(&OMP_BODY(launch_), Level::kGang, /*owns_shared_memory=*/true);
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
        if (NeedsScratch(array, scope, level, owns_shared_memory)) {
          MoveToScratch(array, &BIND_EXPR_BODY(scope));
        }
      }
      if (tree* request = RequestOf(scope)) Serve(node, request, level);
      Visit(&BIND_EXPR_BODY(scope), level, owns_shared_memory);
      return Next::kSkip;
    });
  }

  void VisitLoop(tree loop, Level outer) {
    const Level level = LevelOf(loop, outer);
    const bool is_gang_loop =
        level == Level::kGang &&
        FindClause(OMP_FOR_CLAUSES(loop), OMP_CLAUSE_GANG);
    RemoveClauses(&OMP_FOR_CLAUSES(loop), [&](tree clause) {
      const bool moves = OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_PRIVATE &&
                         NeedsScratch(OMP_CLAUSE_DECL(clause),
                                      OMP_FOR_BODY(loop), level, is_gang_loop);
      if (moves) MoveToScratch(OMP_CLAUSE_DECL(clause), &OMP_FOR_BODY(loop));
      return moves;
    });
    Visit(&OMP_FOR_BODY(loop), level, is_gang_loop);
  }

  static bool NeedsScratch(tree array, tree code, Level level,
                           bool owns_shared_memory) {
    if (!VAR_P(array) || IsScalar(TREE_TYPE(array)) || is_global_var(array) ||
        DECL_HAS_VALUE_EXPR_P(array) || DECL_INITIAL(array) ||
        (DECL_ARTIFICIAL(array) && !HasAttribute(array, kPrivate)) ||
        !tree_fits_shwi_p(DECL_SIZE_UNIT(array))) {
      return false;
    }
    const int64_t bytes = tree_to_shwi(DECL_SIZE_UNIT(array));
    if (level == Level::kLane) return false;
    if (owns_shared_memory && bytes > kLargestInSharedMemory) return true;
    if (!HasParallelLoop(code)) return false;
    // GCC puts it in shared memory only if its address is taken.
    TREE_ADDRESSABLE(array) = true;
    return !owns_shared_memory;
  }

  static void MoveToScratch(tree array, tree* code) {
    Scope scope;
    tree memory = RequestScratch(DECL_SIZE_UNIT(array), scope);
    Rewrite(code, [&](tree node) {
      return node == array ? ObjectAt(memory, TREE_TYPE(array)) : NULL_TREE;
    });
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
    } else if (tree known = KnownToHost(bytes)) {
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
    tree stride = host_.Keep(fold_build2(BIT_AND_EXPR, ptrdiff_type_node,
                                         Plus(bytes, Word(kAlignment - 1)),
                                         Word(-kAlignment)));
    tree memory = host_.Declare(ptr_type_node);
    host_.Add(Assign(memory, null_pointer_node));
    cells_[memory] = {
        kKinds[static_cast<int>(level)], {stride}, "private data"};
    *request =
        fold_build_pointer_plus(memory, Times(UnitNumber(level), stride));
  }

  const tree launch_;
  Cells& cells_;
  Scope& host_;
};

}  // namespace

tree RequestScratch(tree bytes, Scope& scope) {
  tree memory = scope.Declare(ptr_type_node);
  AddAttribute(memory, kPrivate);
  scope.Add(Assign(memory, Call(Routine::kScratchMarker, {Word(bytes)})));
  return memory;
}

void PlaceScratch(tree launch, Cells& cells, Scope& host) {
  Placer(launch, cells, host).Run();
}

void PlaceScratchInRoutine(tree* body) {
  RequestVariableArrays(body);
  Walk(body, [](tree* node) {
    if (tree* request = RequestOf(*node)) {
      ServeFromHeap(node, request, HasParallelLoop(*node));
    }
    return Next::kEnter;
  });
}

bool HasParallelLoop(tree code) {
  return AnyNode(code, [](tree node) {
    return TREE_CODE(node) == OACC_LOOP &&
           !FindClause(OMP_FOR_CLAUSES(node), OMP_CLAUSE_SEQ) &&
           !FindClause(OMP_FOR_CLAUSES(node), OMP_CLAUSE_AUTO);
  });
}

}  // namespace libacc::plugin
