#include "tools/installed/compiler/plugin/private_data.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/lane_sharing.h"
#include "tools/installed/compiler/plugin/redirect.h"
#include "tools/installed/compiler/plugin/usage.h"

namespace libacc::plugin {
namespace {

void RefuseRows(const Section& section) {
  if (std::ranges::any_of(
          section.dimensions,
          [](const Section::Dimension& each) { return each.offset; })) {
    error_at(input_location,
             "a section through an array of pointers cannot have a private "
             "copy; use one contiguous array");
  }
}

// The object that a new variable can replace; null if it needs new memory.
tree FixedObjectOf(const Section& section) {
  RefuseRows(section);
  if (section.is_known_by_address) return NULL_TREE;
  tree object = section.object;
  // A private pointer has a target of its own choice.
  if (section.pointer && lang_GNU_Fortran() && HasPointerAttribute(object)) {
    return object;
  }
  tree size = TYPE_SIZE_UNIT(TREE_TYPE(object));
  return !section.pointer && size && TREE_CODE(size) == INTEGER_CST ? object
                                                                    : NULL_TREE;
}

tree NewPrivate(tree object, Scope& scope) {
  tree variable =
      scope.Declare(TREE_TYPE(object), DECL_P(object) ? NameOf(object) : "");
  AddAttribute(variable, kPrivate);
  return variable;
}

void AddDataPointers(tree object, std::vector<tree>& holders) {
  tree type = TREE_TYPE(object);
  if (IsHolder(type) || POINTER_TYPE_P(type)) return holders.push_back(object);
  if (TREE_CODE(type) != RECORD_TYPE) return;
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) == FIELD_DECL)
      AddDataPointers(Member(object, field), holders);
  }
}

// The components of a private variable start with no data, and allocatable
// arrays among them end with it.
void ManageComponents(tree variable, tree* code) {
  if (!lang_GNU_Fortran() || IsScalar(TREE_TYPE(variable)) ||
      IsHolder(TREE_TYPE(variable)))
    return;
  std::vector<tree> holders;
  AddDataPointers(variable, holders);
  if (holders.empty()) return;
  Scope scope;
  Scope end;
  for (tree holder : holders) {
    tree pointer = DataPointerOf(holder);
    scope.Add(Assign(pointer, null_pointer_node));
    if (IsDescriptor(TREE_TYPE(holder)) && !HasPointerAttribute(holder)) {
      end.Add(If(IsNonZero(pointer),
                 build_call_expr(builtin_decl_explicit(BUILT_IN_FREE), 1,
                                 unshare_expr(pointer))));
    }
  }
  scope.Add(*code);
  scope.Add(end.Finish());
  *code = scope.Finish();
}

bool IsIndexOf(tree loop, tree object) {
  for (int i = 0; i < TREE_VEC_LENGTH(OMP_FOR_INIT(loop)); ++i) {
    if (TREE_OPERAND(TREE_VEC_ELT(OMP_FOR_INIT(loop), i), 0) == object) {
      return true;
    }
  }
  return false;
}

void RemovePrivateClause(tree* clauses, tree object) {
  RemoveClauses(clauses, [&](tree clause) {
    return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_PRIVATE &&
           SameObject(OMP_CLAUSE_DECL(clause), object);
  });
}

// An unallocated array has garbage for bounds.
tree HasData(const Section& section) {
  return section.pointer ? Both(section.guard, IsNonZero(section.pointer))
                         : section.guard;
}

void GiveScratch(tree* code, const Section& section) {
  Scope scope;
  RedirectToScratch(code, section, scope);
  scope.Add(*code);
  *code = scope.Finish();
}

bool IsDataWritten(tree construct, const Section& section) {
  return std::ranges::any_of(FindUsage(construct), [&](const Usage& usage) {
    return DummyArgumentOf(usage.variable) == section.variable &&
           (usage.is_written || usage.is_target_written ||
            section.names_member);
  });
}

}  // namespace

void MakePrivateToLoop(tree loop, const Section& section, Scope& outer) {
  tree object = FixedObjectOf(section);
  if (!object) return GiveScratch(&OMP_FOR_BODY(loop), section);
  if (IsIndexOf(loop, object)) return;
  RemovePrivateClause(&OMP_FOR_CLAUSES(loop), object);
  tree variable = NewPrivate(object, outer);
  ReplaceObject(&OMP_FOR_BODY(loop), object, variable);
  ManageComponents(variable, &OMP_FOR_BODY(loop));
  AddClause(&OMP_FOR_CLAUSES(loop), OMP_CLAUSE_PRIVATE, variable);
}

void MakePrivateToGang(tree construct, const Section& section) {
  tree object = FixedObjectOf(section);
  if (!object) return GiveScratch(&OMP_BODY(construct), section);
  RemovePrivateClause(&OMP_CLAUSES(construct), object);
  Scope scope;
  tree variable = NewPrivate(object, scope);
  ReplaceObject(&OMP_BODY(construct), object, variable);
  ManageComponents(variable, &OMP_BODY(construct));
  scope.Add(OMP_BODY(construct));
  OMP_BODY(construct) = scope.Finish();
}

void MakeFirstPrivate(tree construct, const Named& named, Cells& cells,
                      Scope& host) {
  const Section& section = named.section;
  tree has_data = HasData(section);
  tree base = host.Declare(ptr_type_node);
  host.Add(Assign(base, Guarded(section.guard, section.Base())));
  tree lowest = host.Keep(Guarded(has_data, section.LowestOffset()));
  tree bytes = host.Keep(Guarded(has_data, section.Span()));
  cells[base] = {
      accx_item_firstprivate, {Plus(base, lowest), bytes}, named.text};

  tree* const body = &OMP_BODY(construct);
  Scope scope;
  tree object = FixedObjectOf(section);
  tree loop = SoleLoop(construct);
  if (!IsDataWritten(construct, section)) {
    Redirect(body, section, base, scope);
  } else if (object && !section.pointer && loop &&
             !HasParallelLoop(OMP_FOR_BODY(loop))) {
    // No iteration can rely on another's writes, so each thread has its own.
    tree variable = NewPrivate(object, host);
    AddClause(&OMP_CLAUSES(construct), OMP_CLAUSE_PRIVATE, variable);
    scope.Add(
        If(has_data, Assign(variable, ObjectAt(base, TREE_TYPE(object)))));
    ReplaceObject(body, object, variable);
  } else {
    tree copy = RedirectToScratch(body, section, scope);
    scope.Add(build_call_expr(builtin_decl_explicit(BUILT_IN_MEMCPY), 3,
                              fold_build_pointer_plus(copy, lowest),
                              fold_build_pointer_plus(base, lowest),
                              fold_convert(size_type_node, bytes)));
  }
  scope.Add(*body);
  *body = scope.Finish();
}

tree RedirectToScratch(tree* code, const Section& section, Scope& scope) {
  // A C pointer need not point anywhere to have a private section.
  tree has_data = lang_GNU_Fortran() ? HasData(section) : NULL_TREE;
  tree memory = RequestScratch(Guarded(has_data, section.Span()), scope);
  tree base = scope.Declare(ptr_type_node);
  AddAttribute(base, kPrivate);
  tree address = Minus(memory, section.LowestOffset());
  if (has_data) {
    // A branch would draw warnings of a null pointer in the program's code.
    address = build2(BIT_AND_EXPR, ptrdiff_type_node, address,
                     Minus(Word(int64_t{0}), has_data));
  }
  scope.Add(Assign(base, address));
  Redirect(code, section, base, scope);
  return base;
}

tree SoleLoop(tree construct) {
  tree loop = NULL_TREE;
  bool has_more = false;
  Walk(&OMP_BODY(construct), [&](tree* node) {
    switch (TREE_CODE(*node)) {
      case BIND_EXPR:
      case STATEMENT_LIST:
        return Next::kEnter;
      case OACC_LOOP:
        has_more |= std::exchange(loop, *node) != NULL_TREE;
        break;
      case DECL_EXPR:
      case LABEL_EXPR:
      case DEBUG_BEGIN_STMT:
        break;
      case MODIFY_EXPR:  // The compiler's preparation of the loop.
        has_more |= !DECL_P(TREE_OPERAND(*node, 0)) ||
                    !DECL_ARTIFICIAL(TREE_OPERAND(*node, 0));
        break;
      default:
        has_more |= TREE_SIDE_EFFECTS(*node);
    }
    return Next::kSkip;
  });
  return has_more ? NULL_TREE : loop;
}

}  // namespace libacc::plugin
