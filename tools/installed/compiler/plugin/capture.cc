#include "tools/installed/compiler/plugin/capture.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/lane_sharing.h"
#include "tools/installed/compiler/plugin/loops/region.h"
#include "tools/installed/compiler/plugin/stand_ins.h"
#include "tools/installed/compiler/plugin/truth_values.h"
// GCC's other headers come after its main ones.
#include "gomp-constants.h"

namespace libacc::plugin {
namespace {

// One member of the struct that the kernel gets.
struct Argument {
  tree guard;
  tree value;  // On the host.
  tree local;  // In the kernel.
  tree field = NULL_TREE;
  // Finds each cell within the member, and adds its item.
  std::vector<std::function<void(tree member)>> cells = {};
};

// The kernel's own variables can't have a type that the host computes.
tree PortableType(tree type) {
  return POINTER_TYPE_P(type) && (TREE_CODE(type) == REFERENCE_TYPE ||
                                  variably_modified_type_p(type, NULL_TREE))
             ? ptr_type_node
             : type;
}

// A comment in the kernel's assembly, which accx_facts.h describes.
tree CapturedMark() {
  static constexpr char kText[] = "/* accx captured */";
  tree mark =
      build5(ASM_EXPR, void_type_node, build_string(sizeof kText, kText),
             NULL_TREE, NULL_TREE, NULL_TREE, NULL_TREE);
  ASM_VOLATILE_P(mark) = TREE_SIDE_EFFECTS(mark) = true;
  return mark;
}

class Capturer {
 public:
  Capturer(tree launch, ImplicitData& data, const Cells& cells, Site& site,
           Scope& host)
      : launch_(launch), data_(data), cells_(cells), site_(site), host_(host) {}

  std::vector<tree> Run() {
    const std::vector<Usage> usages = data_.UsageOf(launch_);
    TakeFirstPrivateClauses();
    for (const Usage& usage : usages) Add(usage);
    Rewrite(&OMP_BODY(launch_), [&](tree node) { return Replacement(node); });
    for (tree clause = OMP_CLAUSES(launch_); clause;
         clause = OMP_CLAUSE_CHAIN(clause)) {
      if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION) {
        OMP_CLAUSE_DECL(clause) = replacements_.at(OMP_CLAUSE_DECL(clause));
      }
    }
    NormalizeSharedTruthValues();
    for (const auto& [variable, address] : shared_) {
      Map(variable, GOMP_MAP_TOFROM, size_zero_node);
      marker_arguments_.insert(marker_arguments_.end(),
                               {AddressOf(variable), address});
    }
    PassArguments();
    return marker_arguments_;
  }

 private:
  // Each variable will be the kernel's own, so only the plugin's stay listed.
  void TakeFirstPrivateClauses() {
    RemoveClauses(&OMP_CLAUSES(launch_), [&](tree clause) {
      if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FIRSTPRIVATE) {
        by_value_.insert(OMP_CLAUSE_DECL(clause));
        return true;
      }
      return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_PRIVATE &&
             !HasAttribute(OMP_CLAUSE_DECL(clause), kPrivate);
    });
  }

  void Add(const Usage& usage) {
    tree variable = usage.variable;
    tree type = TREE_TYPE(variable);
    if (HasAttribute(variable, kPrivate)) return;
    if (data_.StaysGlobal(usage)) {
      data_.AddGlobal(usage);
      // Without a clause, GCC would give the kernel a scalar's host value.
      Map(variable, GOMP_MAP_TOFROM, size_zero_node);
    } else if (!usage.is_exposed) {
      replacements_[variable] = NewLocal(type, variable);
    } else if (const auto cell = cells_.find(variable); cell != cells_.end()) {
      PassWhole(variable).cells.push_back(
          [&, &cell = cell->second](tree member) {
            site_.AddCell(cell.kind, member, cell.values, accx_item_unwritten,
                          cell.name);
          });
    } else if (IsHolder(type)) {
      AddHolder(usage);
    } else if (IsClosure(type)) {
      AddClosure(variable);
    } else if (!IsScalar(type)) {
      PassAddress(variable, data_.AddTarget(usage));
    } else if (!by_value_.contains(variable) && data_.IsShared(usage)) {
      AddShared(usage);
    } else if (POINTER_TYPE_P(type)) {
      Translate(PassWhole(variable), data_.AddTarget(usage));
    } else {
      PassWhole(variable);
    }
  }

  // Unless the kernel needs all of it, each field goes when it is met.
  void AddHolder(const Usage& usage) {
    if (const std::optional<Translation> in_memory =
            data_.AddDescriptor(usage)) {
      return PassAddress(usage.variable, in_memory);
    }
    const std::optional<Translation> translation = data_.AddTarget(usage);
    if (usage.is_used_whole) {
      Translate(PassWhole(usage.variable), translation);
    } else if (translation) {
      Translate(PassField(DataPointerOf(usage.variable), usage.variable),
                translation);
    }
    holders_[usage.variable] = &usage;
  }

  void AddClosure(tree closure) {
    Argument& argument = PassWhole(closure);
    for (tree field = TYPE_FIELDS(TREE_TYPE(closure)); field;
         field = DECL_CHAIN(field)) {
      if (TREE_CODE(field) != FIELD_DECL || !POINTER_TYPE_P(TREE_TYPE(field))) {
        continue;
      }
      const Translation translation = data_.AddCaptured(Member(closure, field));
      argument.cells.push_back([=, this](tree member) {
        AddTranslation(Member(member, field), translation);
      });
    }
  }

  // GCC gives the new variable a slot, which the launch points at the old one.
  void AddShared(const Usage& usage) {
    tree variable = usage.variable;
    data_.AddSharedScalar(usage);
    tree shared = host_.Declare(TREE_TYPE(variable), NameOf(variable));
    tree address = Guarded(GuardOf(variable), AddressOf(Original(variable)));
    if (tree guard = GuardOf(variable); guard && usage.is_reduced) {
      // GCC adds the result up even if the argument is absent.
      site_.AddObject(accx_item_create, invert_truthvalue(guard), shared,
                      DECL_SIZE_UNIT(shared), accx_item_implicit,
                      std::string(NameOf(variable)));
      address =
          build3(COND_EXPR, TREE_TYPE(address), unshare_expr(guard), address,
                 fold_convert(TREE_TYPE(address), AddressOf(shared)));
    }
    shared_.emplace_back(shared, fold_convert(ptr_type_node, address));
    replacements_[variable] = shared;
    // GCC would load it again after each store.
    if (!usage.is_written && !GuardOf(variable) && lang_GNU_Fortran() &&
        !MayChangeByAnotherName(Original(variable))) {
      replacements_[variable] = NewLocal(TREE_TYPE(variable), variable);
      loads_.Add(Assign(replacements_[variable], shared));
    }
  }

  // A reduction clause hides the original, so that gets a second slot.
  void NormalizeSharedTruthValues() {
    std::unordered_map<tree, tree> addresses(shared_.begin(), shared_.end());
    std::unordered_set<tree> variables;
    for (const auto& [variable, address] : shared_) variables.insert(variable);
    tree launch = launch_;
    for (tree variable : NormalizeTruthValues(&launch, variables)) {
      tree original = host_.Declare(TREE_TYPE(variable), NameOf(variable));
      shared_.emplace_back(original, unshare_expr(addresses.at(variable)));
      loads_.Add(NormalizeAtomically(original));
    }
  }

  bool MayChangeByAnotherName(tree scalar) {
    if (!region_) region_.emplace(launch_, no_loops_);
    const Effects& effects = region_->effects();
    const Origin origin = region_->OriginOf(scalar);
    if (effects.opaque && origin.kind != Origin::Kind::kExclusive) return true;
    return std::ranges::any_of(effects.stores, [&](tree store) {
      return MayOverlap(origin, region_->OriginOf(store));
    });
  }

  // Null unless the variable stands for an argument that may be absent.
  static tree GuardOf(tree variable) {
    tree object = Original(variable);
    if (TREE_CODE(object) != INDIRECT_REF) return NULL_TREE;
    tree pointer = StripCasts(TREE_OPERAND(object, 0));
    return IsVariable(pointer) && TREE_CODE(TREE_TYPE(pointer)) == POINTER_TYPE
               ? IsNonZero(pointer)
               : NULL_TREE;
  }

  tree NewLocal(tree type, tree namesake) {
    return locals_.emplace_back(
        NewVariable(PortableType(type), NameOf(namesake)));
  }

  Argument& Pass(tree guard, tree value, tree namesake) {
    return arguments_.emplace_back(
        Argument{guard, value, NewLocal(TREE_TYPE(value), namesake)});
  }

  Argument& PassWhole(tree variable) {
    Argument& argument = Pass(GuardOf(variable), variable, variable);
    replacements_[variable] = argument.local;
    return argument;
  }

  void PassAddress(tree variable, const std::optional<Translation>& how) {
    Argument& argument = Pass(GuardOf(variable), AddressOf(variable), variable);
    Translate(argument, how);
    replacements_[variable] = ObjectAt(argument.local, TREE_TYPE(variable));
  }

  Argument& PassField(tree field, tree holder) {
    for (Argument* known : fields_[holder]) {
      if (SameObject(known->value, field)) return *known;
    }
    tree guard = GuardOf(holder);
    if (IsClassContainer(TREE_TYPE(holder)) && IsOfTypeTable(field)) {
      guard = Both(guard, IsNonZero(MemberOf(holder, "_vptr")));
    }
    return *fields_[holder].emplace_back(&Pass(guard, field, holder));
  }

  static bool IsOfTypeTable(tree field) {
    return AnyNode(field,
                   [](tree node) { return TREE_CODE(node) == INDIRECT_REF; });
  }

  void Translate(Argument& argument, const std::optional<Translation>& how) {
    if (!how) return;
    argument.cells.push_back([how, this](tree member) {
      AddTranslation(DataPointerOf(member), *how);
    });
  }

  void AddTranslation(tree cell, const Translation& how) {
    site_.AddCell(accx_item_translate, cell, {Plus(cell, how.distance)},
                  how.flags, how.name);
  }

  tree Replacement(tree node) {
    tree replacement = NULL_TREE;
    if (tree holder = HolderOfField(node); holders_.contains(holder)) {
      const Usage& usage = *holders_.at(holder);
      if (!usage.is_used_whole || (IsOfTypeTable(node) && !usage.is_written)) {
        replacement = PassField(node, holder).local;
      }
    } else if (const auto found = replacements_.find(node);
               found != replacements_.end()) {
      replacement = unshare_expr(found->second);
    }
    const bool needs_cast =
        replacement && TREE_TYPE(replacement) == ptr_type_node;
    return needs_cast ? fold_convert(TREE_TYPE(node), replacement)
                      : replacement;
  }

  tree NewStruct() {
    tree fields = NULL_TREE;
    for (Argument& argument : arguments_) {
      argument.field = build_decl(input_location, FIELD_DECL, NULL_TREE,
                                  TREE_TYPE(argument.local));
      DECL_CHAIN(argument.field) = std::exchange(fields, argument.field);
    }
    tree type = make_node(RECORD_TYPE);
    // The runtime reads whole words, whatever -fpack-struct says.
    const unsigned packing = std::exchange(maximum_field_alignment, 0);
    finish_builtin_struct(type, "accx_arguments", fields, ptr_type_node);
    maximum_field_alignment = packing;
    return type;
  }

  void PassArguments() {
    Scope outermost;  // GCC shares none of its variables.
    Scope kernel;
    if (!arguments_.empty()) {
      tree block = host_.Declare(NewStruct(), "accx_arguments");
      // The last to be mapped gets the first slot.
      Map(block, GOMP_MAP_TO, DECL_SIZE_UNIT(block));
      kernel.Add(CapturedMark());
      for (const Argument& argument : arguments_) {
        tree member = Member(block, argument.field);
        tree type = TREE_TYPE(member);
        tree nothing = IsScalar(type) ? build_zero_cst(type)
                                      : build_constructor(type, nullptr);
        host_.Add(If(argument.guard, Assign(member, argument.value),
                     Assign(member, nothing)));
        for (const auto& add_cell : argument.cells) add_cell(member);
        kernel.Add(Assign(argument.local, member));
      }
    }
    for (tree local : locals_) {
      // GCC shares a block's variable among a gang if it has an address.
      if (IsScalar(TREE_TYPE(local)) &&
          LanesMayWrite(local, OMP_BODY(launch_))) {
        kernel.Add(MakeVisibleToAll(kernel.Adopt(local)));
      } else if (TREE_ADDRESSABLE(local)) {
        AddClause(&OMP_CLAUSES(launch_), OMP_CLAUSE_PRIVATE,
                  host_.Adopt(local));
      } else {
        outermost.Adopt(local);
      }
    }
    kernel.Add(loads_.Finish());
    kernel.Add(OMP_BODY(launch_));
    outermost.Add(kernel.Finish());
    OMP_BODY(launch_) = outermost.Finish();
    // GCC moves this block, and those inside it, to the kernel's function.
    BIND_EXPR_BLOCK(OMP_BODY(launch_)) = make_node(BLOCK);
  }

  void Map(tree variable, gomp_map_kind kind, tree size) {
    TREE_ADDRESSABLE(variable) = true;
    tree clause = AddClause(&OMP_CLAUSES(launch_), OMP_CLAUSE_MAP, variable);
    OMP_CLAUSE_SET_MAP_KIND(clause, kind);
    OMP_CLAUSE_SIZE(clause) = size;
  }

  const tree launch_;
  ImplicitData& data_;
  const Cells& cells_;
  Site& site_;
  Scope& host_;

  std::unordered_set<tree> by_value_;
  std::unordered_map<tree, tree> replacements_;
  std::unordered_map<tree, const Usage*> holders_;
  std::unordered_map<tree, std::vector<Argument*>> fields_;
  std::deque<Argument> arguments_;
  std::vector<tree> locals_;
  std::vector<std::pair<tree, tree>>
      shared_;  // With the address it stands for.
  Scope loads_;
  Loops no_loops_;
  std::optional<Region> region_;  // Made when it is first needed.
  std::vector<tree> marker_arguments_;
};

}  // namespace

std::vector<tree> Capture(tree launch, ImplicitData& data, const Cells& cells,
                          Site& site, Scope& host) {
  return Capturer(launch, data, cells, site, host).Run();
}

}  // namespace libacc::plugin
