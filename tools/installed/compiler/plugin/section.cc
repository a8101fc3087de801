#include "tools/installed/compiler/plugin/section.h"

#include "tools/installed/compiler/plugin/gfortran.h"

namespace libacc::plugin {
namespace {

tree Zero() { return Word(int64_t{0}); }

// Follows a designator from its variable to its data, one step at a time.
class Walker {
 public:
  Walker(std::span<const tree> operands, const std::string& text)
      : operands_(operands), text_(text) {
    section_.offset = Zero();
  }

  // C's front end has resolved all that comes before the first range.
  void Start(tree root) {
    if (TREE_CODE(root) == COMPONENT_REF) {
      Start(TREE_OPERAND(root, 0));
      return EnterMember(root);
    }
    if (TREE_CODE(root) == ARRAY_REF) {
      Start(TREE_OPERAND(root, 0));
      section_.has_subscripts = true;
    } else if (TREE_CODE(root) == INDIRECT_REF) {
      tree origin = OriginOf(TREE_OPERAND(root, 0));
      if (IsVariable(origin) || REFERENCE_CLASS_P(origin)) {
        Start(origin);
        if (IsByReference(origin)) return PassReference();
        Follow(origin, origin);
        section_.has_subscripts = origin != StripCasts(TREE_OPERAND(root, 0));
      }
    } else if (IsVariable(root)) {
      section_.variable = DummyArgumentOf(root);
      section_.object = root;
    }
    MoveTo(root);
  }

  void SetLength(tree length) {
    Open();
    if (!array_) return;
    tree character = TREE_TYPE(array_->element_type);
    bytes_ = array_->element_bytes = Times(length, TYPE_SIZE_UNIT(character));
    array_->is_contiguous = false;
  }

  bool Take(const marker::Step& step) {
    if (lang_GNU_Fortran()) Open();
    if (!step.member.empty()) return TakeMember(step.member);
    if (!lang_GNU_Fortran()) return TakeCSubscript(step.subscripts[0]);
    section_.has_subscripts = true;
    if (array_) return TakeSubscripts(step.subscripts);
    if (IsString(TREE_TYPE(current_)) && step.subscripts.size() == 1) {
      TakeSubstring(step.subscripts[0]);
      return true;
    }
    return Refuse("subscripts follow what is not an array");
  }

  Section Finish() {
    if (lang_GNU_Fortran()) Open();
    if (array_) TakeWholeArray();
    Settle(Word(AddressOf(current_)));
    section_.element = current_;
    section_.element_bytes = bytes_;
    section_.is_array |= TREE_CODE(TREE_TYPE(current_)) == ARRAY_TYPE;
    if (section_.pointer && may_be_null_ &&
        !SameObject(section_.address, section_.pointer)) {
      section_.address = Guarded(IsNonZero(section_.pointer), section_.address);
    }
    if (is_dense_) {
      for (const auto& dimension : std::exchange(section_.dimensions, {})) {
        section_.element_bytes = Times(section_.element_bytes, dimension.count);
      }
    }
    if (!section_.pointer && !section_.is_array) section_.object = current_;
    return section_;
  }

 private:
  bool Refuse(const char* why) {
    error_at(input_location, "in %qs: %s", text_.c_str(), why);
    return false;
  }

  tree NextOperand(bool is_there) {
    if (!is_there) return NULL_TREE;
    tree operand = Word(operands_.front());
    operands_ = operands_.subspan(1);
    return operand;
  }

  void MoveTo(tree object) {
    current_ = object;
    bytes_ = BytesOf(object);
  }

  void MoveBy(tree offset, tree type) {
    section_.offset = Plus(section_.offset, offset);
    MoveTo(ObjectAt(Plus(AddressOf(current_), offset), type));
  }

  // Past an array of pointers, addresses count from each of those pointers.
  void Settle(tree address) {
    (indirect_ ? section_.dimensions[*indirect_].offset : section_.address) =
        address;
  }

  void EnterMember(tree member) {
    if (!section_.parent && section_.dimensions.empty()) {
      section_.parent = current_;
      section_.parent_bytes = bytes_;
    }
    is_dense_ &= section_.dimensions.empty();
    section_.names_member = true;
    if (section_.dimensions.empty()) {
      section_.object = member;
      GuardPointer();
      section_.pointer = NULL_TREE;
      section_.offset = Zero();
      section_.is_array = false;
    }
    MoveTo(member);
  }

  // What follows is about to be read, or may be mistaken for an address.
  void GuardPointer() {
    if (section_.pointer && may_be_null_) {
      section_.guard = Both(section_.guard, IsNonZero(section_.pointer));
    }
    may_be_null_ = false;
  }

  void PassReference() {
    tree reference = current_;
    if (TREE_CODE(TREE_TYPE(reference)) == POINTER_TYPE &&
        (TREE_CODE(reference) == PARM_DECL ||
         TREE_CODE(TREE_TYPE(DummyArgumentOf(reference))) == POINTER_TYPE)) {
      section_.guard = Both(section_.guard, IsNonZero(reference));
    }
    MoveTo(ObjectAt(reference, TREE_TYPE(TREE_TYPE(reference))));
    section_.object = current_;
  }

  // `attached` is the pointer, or the descriptor that starts with it.
  void Follow(tree holder, tree attached) {
    GuardPointer();
    const bool is_element = section_.has_subscripts || section_.pointer;
    section_.links.push_back(
        {section_.guard, attached,
         section_.parent ? section_.parent
         : is_element    ? holder
                         : NULL_TREE,
         section_.parent ? section_.parent_bytes : bytes_});
    section_.names_member |= is_element;
    section_.object = holder;
    section_.pointer = DataPointerOf(holder);
    section_.parent = NULL_TREE;
    section_.offset = Zero();
    section_.is_array = section_.has_subscripts = false;
    may_be_null_ = true;
  }

  // Goes from a Fortran variable or component to its data.
  void Open() {
    if (array_ || is_open_) return;
    is_open_ = true;
    tree variable = IsVariable(current_) ? current_ : NULL_TREE;
    tree dynamic_bytes = NULL_TREE;
    if (variable && IsByReference(variable)) {
      PassReference();
      tree dummy = DummyArgumentOf(variable);
      tree type = TREE_TYPE(TREE_TYPE(dummy));
      if (dummy != variable && IsClassContainer(type)) {
        dynamic_bytes = DynamicBytes(ObjectAt(dummy, type));
      }
    }
    tree holder = current_;
    tree inner = holder;
    if (IsClassContainer(TREE_TYPE(holder))) {
      dynamic_bytes = DynamicBytes(holder);
      inner = MemberOf(holder, "_data");
    }
    tree type = TREE_TYPE(inner);
    if (IsDescriptor(type)) {
      Follow(holder, inner);
      array_ = LayoutOfDescriptor(inner, dynamic_bytes);
      MoveTo(ObjectAt(section_.pointer, array_->element_type));
    } else if (IsPlainArray(type)) {
      array_ = LayoutOfPlainArray(type, variable, dynamic_bytes);
      MoveTo(ObjectAt(AddressOf(inner), array_->element_type));
    } else if (POINTER_TYPE_P(type) &&
               (dynamic_bytes || (!VOID_TYPE_P(TREE_TYPE(type)) &&
                                  !FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type))))) {
      Follow(holder, inner);
      MoveTo(ObjectAt(inner, TargetTypeOf(inner)));
    }
    if (array_ || dynamic_bytes) {
      bytes_ = array_ ? array_->element_bytes : dynamic_bytes;
    }
  }

  bool TakeMember(const std::string& name) {
    if (array_) TakeWholeArray();
    tree type = TREE_TYPE(current_);
    tree member = MemberOf(current_, name);
    if (TREE_CODE(type) == COMPLEX_TYPE && (name == "re" || name == "im")) {
      member = build1(name == "re" ? REALPART_EXPR : IMAGPART_EXPR,
                      TREE_TYPE(type), current_);
    }
    if (!member) return Refuse(("there is no member " + name).c_str());
    if (TREE_CODE(member) == COMPONENT_REF &&
        DECL_BIT_FIELD(TREE_OPERAND(member, 1))) {
      return Refuse("a bit-field has no address; name its struct");
    }
    section_.is_known_by_address |=
        section_.has_subscripts && section_.dimensions.empty();
    EnterMember(member);
    is_open_ = false;
    return true;
  }

  void TakeWholeArray() {
    TakeSubscripts(std::vector<marker::Subscript>(array_->dimensions.size(),
                                                  {.is_range = true}));
  }

  bool TakeSubscripts(std::span<const marker::Subscript> subscripts) {
    const ArrayLayout array = *std::exchange(array_, std::nullopt);
    if (subscripts.size() != array.dimensions.size()) {
      return Refuse("the number of subscripts is not the rank of the array");
    }
    const size_t outer = section_.dimensions.size();
    bool all_are_whole = array.is_contiguous && outer == 0;
    tree offset = Zero();
    for (size_t i = 0; i < subscripts.size(); ++i) {
      const auto& [lower, upper, stride] = array.dimensions[i];
      tree first = NextOperand(subscripts[i].has_first);
      tree last = NextOperand(subscripts[i].has_last);
      tree step = NextOperand(subscripts[i].has_step);
      if (first) offset = Plus(offset, Times(Minus(first, lower), stride));
      if (subscripts[i].is_range) {
        section_.is_unsized |= !last && !upper;
        section_.dimensions.insert(
            section_.dimensions.begin() + outer,
            {last || upper
                 ? CountOf(first ? first : lower, last ? last : upper, step)
                 : Word(1),
             step ? Times(stride, step) : stride});
        is_dense_ &= all_are_whole && !step;
      }
      all_are_whole &= !first && !last && !step;
    }
    section_.is_array = true;
    MoveBy(offset, array.element_type);
    bytes_ = array.element_bytes;
    return true;
  }

  static tree CountOf(tree first, tree last, tree step) {
    tree reach = Plus(Minus(last, first), step ? step : Word(1));
    // A step of 0 is the program's mistake, and names nothing.
    return Max(step ? Guarded(IsNonZero(step),
                              fold_build2(TRUNC_DIV_EXPR, ptrdiff_type_node,
                                          reach, unshare_expr(step)))
                    : reach,
               Zero());
  }

  void TakeSubstring(const marker::Subscript& range) {
    tree character = TREE_TYPE(TREE_TYPE(current_));
    tree width = TYPE_SIZE_UNIT(character);
    tree first = NextOperand(range.has_first);
    tree last = NextOperand(range.has_last);
    tree begin = first ? Times(Minus(first, Word(1)), width) : Zero();
    tree end = last ? Times(last, width) : bytes_;
    MoveBy(begin, character);
    bytes_ = Max(Minus(end, begin), Zero());
    is_dense_ &= section_.dimensions.empty();
    section_.is_array = true;
  }

  bool TakeCSubscript(const marker::Subscript& subscript) {
    tree type = TREE_TYPE(current_);
    tree first = NextOperand(subscript.has_first);
    tree count = NextOperand(subscript.has_last);
    tree step = NextOperand(subscript.has_step);
    if (TREE_CODE(type) != ARRAY_TYPE && !POINTER_TYPE_P(type)) {
      return Refuse(
          "only an array or a pointer has ranges; for a class, take a pointer "
          "to its data");
    }
    tree element = TREE_TYPE(type);
    tree size = TYPE_SIZE_UNIT(element) ? TYPE_SIZE_UNIT(element) : Word(1);
    if (subscript.is_range && !count) {
      if (POINTER_TYPE_P(type) || !TYPE_DOMAIN(type) ||
          !TYPE_MAX_VALUE(TYPE_DOMAIN(type))) {
        return Refuse("a range of a pointer needs a length");
      }
      tree last = TYPE_MAX_VALUE(TYPE_DOMAIN(type));
      const bool runs_down =
          step && TREE_CODE(step) == INTEGER_CST && tree_int_cst_sgn(step) < 0;
      count = CountOf(first ? first : Zero(), runs_down ? Zero() : last, step);
    }
    is_dense_ &= !step && (section_.dimensions.empty() ||
                           (subscript.is_range && !POINTER_TYPE_P(type) &&
                            (!first || integer_zerop(first)) &&
                            operand_equal_p(Times(count, size), bytes_)));
    if (POINTER_TYPE_P(type)) FollowCPointer(element);
    MoveBy(first ? Times(first, size) : Zero(), element);
    section_.is_array = section_.has_subscripts = true;
    if (subscript.is_range) {
      section_.dimensions.push_back(
          {count, step ? Times(size, step) : Word(size)});
    }
    return true;
  }

  void FollowCPointer(tree element) {
    if (section_.dimensions.empty()) {
      Follow(current_, current_);
      return MoveTo(ObjectAt(current_, element));
    }
    if (indirect_ == section_.dimensions.size() - 1) {
      section_.dimensions.push_back({Word(1), Word(POINTER_SIZE_UNITS)});
    }
    Settle(Word(AddressOf(current_)));
    indirect_ = section_.dimensions.size() - 1;
    MoveTo(ObjectAt(Zero(), element));
  }

  std::span<const tree> operands_;
  const std::string& text_;
  Section section_;
  tree current_ = NULL_TREE;  // After a range, its first element.
  tree bytes_ = NULL_TREE;
  std::optional<ArrayLayout> array_;  // Waits for its subscripts.
  std::optional<size_t> indirect_;    // The last dimension of pointers.
  bool is_open_ = false;
  bool is_dense_ = true;
  bool may_be_null_ = false;
};

tree ReachOf(const Section::Dimension& dimension) {
  return Times(Max(Minus(dimension.count, Word(1)), Zero()), dimension.stride);
}

}  // namespace

tree Section::LowestOffset() const {
  tree lowest = offset;
  for (const Dimension& dimension : dimensions) {
    lowest = Minus(lowest, Max(Minus(Zero(), ReachOf(dimension)), Zero()));
  }
  return lowest;
}

tree Section::Span() const {
  tree span = element_bytes;
  for (const Dimension& dimension : dimensions) {
    span = Plus(span,
                fold_build1(ABS_EXPR, ptrdiff_type_node, ReachOf(dimension)));
  }
  return span;
}

std::optional<Section> SectionOf(const Item& item) {
  if (!item.root) return std::nullopt;
  Walker walker(item.operands, item.text);
  walker.Start(item.root);
  if (item.length) walker.SetLength(item.length);
  for (const marker::Step& step : item.path) {
    if (!walker.Take(step)) return std::nullopt;
  }
  return walker.Finish();
}

Section WholeOf(tree object) {
  const std::string text;
  Walker walker({}, text);
  walker.Start(object);
  return walker.Finish();
}

}  // namespace libacc::plugin
