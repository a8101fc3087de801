#include "runtime/ptx/pointers.h"

#include <algorithm>
#include <optional>

namespace libacc::ptx {
namespace {

// Real kernels settle in a handful.
constexpr int kMaxPasses = 64;

bool IsMemory(std::string_view operand) { return operand.starts_with('['); }

// The 8-byte words from the operand's base that an access covers.
struct Words {
  int64_t first;
  int64_t end;
};

Words WordsOf(const Statement& access, const MemoryOperand& address) {
  const int elements = access.Has("v4") ? 4 : access.Has("v2") ? 2 : 1;
  const int bits = BitsOf(access.type());
  const int bytes = elements * (bits == 0 ? 16 : bits / 8);
  const int64_t first = address.offset >> 3;
  return {first, first + ((address.offset & 7) + bytes + 7) / 8};
}

bool IsGeneric(const Statement& access) {
  return !access.Has("global") && !access.Has("shared") &&
         !access.Has("local") && !access.Has("const") && !access.Has("param");
}

}  // namespace

bool EndsFrameBroadcast(absl::Span<const Statement> kernel, size_t store) {
  if (store < 5 || kernel[store].opcode != "st.u64") return false;
  const absl::Span<const Statement> s = kernel.subspan(store - 5, 6);
  const std::string_view word = s[5].operand(1);
  return s[0].opcode == "ld.u64" && s[0].operand(0) == word &&
         s[0].operand(1) == s[5].operand(0) && s[1].Is("mov.b64") &&
         s[1].operand(1) == word && s[2].Is("shfl.sync.idx") &&
         s[3].Is("shfl.sync.idx") && s[4].Is("mov.b64") &&
         s[4].operand(0) == word && s[4].operand(1) == s[1].operand(0) &&
         s[2].operand(0) == s[2].operand(1) &&
         s[3].operand(0) == s[3].operand(1) &&
         ParseMemoryOperand(s[5].operand(0)).has_value();
}

PointerAnalysis::Origin& PointerAnalysis::Origin::operator|=(
    const Origin& other) {
  places |= other.places;
  bases |= other.bases;
  return *this;
}

PointerAnalysis::PointerAnalysis(absl::Span<const Statement> kernel) {
  names_[kFrame].bases = kInsideFrame;
  names_["%frame_ar"].bases = kInsideFrame;
  names_["__oacc_bcast"].bases = kBroadcast;
  names_["__vector_red"].bases = kVectorReduction;
  names_["__worker_red"].bases = kWorkerReduction;
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    changed_ = false;
    for (size_t i = 0; i < kernel.size(); ++i) {
      // The word goes back where it came from, if that is the frame.
      if (EndsFrameBroadcast(kernel, i)) {
        WriteThrough(OriginOf(kernel[i].operand(0)));
      } else {
        Visit(kernel[i]);
      }
    }
    if (!changed_) return;
  }
  written_ = Places::Everything();
}

bool PointerAnalysis::IsBroadcast(std::string_view operand) const {
  return OriginOf(operand) == Origin{.bases = kBroadcast};
}

bool PointerAnalysis::IsVectorReduction(std::string_view operand) const {
  return OriginOf(operand) == Origin{.bases = kVectorReduction};
}

bool PointerAnalysis::IsShared(std::string_view operand) const {
  return OriginOf(operand).bases &
         (kBroadcast | kVectorReduction | kWorkerReduction);
}

void PointerAnalysis::Visit(const Statement& statement) {
  if (statement.operands.empty() || statement.opcode.starts_with('.')) return;
  if (statement.Is("ld")) {
    VisitLoad(statement);
  } else if (statement.Is("st")) {
    VisitStore(statement);
  } else if (std::ranges::any_of(statement.operands, IsMemory)) {
    VisitOtherAccess(statement);
  } else if (statement.Is("call")) {
    for (std::string_view operand : statement.operands) {
      Escape(OriginOf(operand));
    }
  } else {
    VisitComputation(statement);
  }
}

void PointerAnalysis::VisitLoad(const Statement& load) {
  const std::string_view address = load.operand(1);
  if (load.Has("param")) {
    const std::optional<MemoryOperand> parameter = ParseMemoryOperand(address);
    if (parameter && parameter->base == kBlockParameter) {
      Assign(load.operand(0), {.bases = kBlock});
    }
    return;
  }
  if (!IsGeneric(load)) WriteThrough(OriginOf(address));
  Assign(load.operand(0), Load(load, address));
}

void PointerAnalysis::VisitStore(const Statement& store) {
  if (IsBroadcast(store.operand(0))) return;
  const Origin value = SourcesOf(store);
  const std::optional<MemoryOperand> to = ParseMemoryOperand(store.operand(0));
  if (to && to->base == kFrame) {
    const Words words = WordsOf(store, *to);
    for (int64_t word = words.first; word < words.end; ++word) {
      Widen(frame_words_[word], value);
    }
    Widen(whole_frame_, value);
  } else {
    WriteThrough(OriginOf(store.operand(0)));
    Escape(value);
  }
}

// An atomic, or something from inline assembly.
void PointerAnalysis::VisitOtherAccess(const Statement& access) {
  const bool is_atomic = access.Is("atom");
  for (size_t i = is_atomic ? 1 : 0; i < access.operands.size(); ++i) {
    const std::string_view operand = access.operands[i];
    if (is_atomic && IsMemory(operand)) {
      WriteThrough(OriginOf(operand));
      Assign(access.operand(0), Load(access, operand));
    } else {
      Escape(OriginOf(operand));
    }
  }
}

void PointerAnalysis::VisitComputation(const Statement& statement) {
  const bool copies =
      statement.Is("mov") || statement.Is("shfl") || statement.Is("selp");
  if (statement.Is("setp")) return;
  // No address survives floating-point arithmetic, though it may a conversion.
  if (!copies && !statement.Is("cvt") && statement.type().starts_with('f')) {
    return;
  }
  Origin origin = SourcesOf(statement);
  if (statement.Is("cvta.to") || statement.Is("isspacep")) WriteThrough(origin);
  if (!copies && (origin.bases & kBlock)) origin.bases |= kInsideBlock;
  Assign(statement.operand(0), origin);
}

PointerAnalysis::Origin PointerAnalysis::OriginOf(
    std::string_view operand) const {
  Origin origin;
  for (std::string_view name : NamesIn(operand)) {
    if (auto found = names_.find(name); found != names_.end()) {
      origin |= found->second;
    }
  }
  return origin;
}

PointerAnalysis::Origin PointerAnalysis::SourcesOf(
    const Statement& statement) const {
  Origin origin;
  for (size_t i = 1; i < statement.operands.size(); ++i) {
    origin |= OriginOf(statement.operands[i]);
  }
  return origin;
}

PointerAnalysis::Origin PointerAnalysis::Load(const Statement& access,
                                              std::string_view address) {
  const std::optional<MemoryOperand> from = ParseMemoryOperand(address);
  const Words words = from ? WordsOf(access, *from) : Words{-1, -1};
  Origin value;
  if (from && from->base == kFrame) {
    for (int64_t word = words.first; word < words.end; ++word) {
      value |= frame_words_[word];
    }
    return value;
  }
  const Origin origin = OriginOf(address);
  value.places = origin.places.Pointees();
  if (origin.places.HasSlot() && words.end > 0) {
    widest_pointee_ = std::max<size_t>(widest_pointee_, words.end);
  }
  if (origin.bases & kInsideFrame) value |= whole_frame_;
  if (!(origin.bases & kBlock)) return value;
  if ((origin.bases & kInsideBlock) || words.first < 0) {
    value.places |= Places::AllSlots();
    return value;
  }
  for (int64_t word = words.first; word < words.end; ++word) {
    value.places.AddSlot(word);
  }
  slots_used_ = std::max<size_t>(slots_used_, words.end);
  return value;
}

void PointerAnalysis::Assign(std::string_view operand, const Origin& origin) {
  if (origin == Origin()) return;
  for (std::string_view name : NamesIn(operand)) Widen(names_[name], origin);
}

void PointerAnalysis::Widen(Origin& holder, const Origin& origin) {
  const Origin before = holder;
  holder |= origin;
  changed_ |= holder != before;
}

void PointerAnalysis::WriteThrough(const Origin& address) {
  written_ |= address.bases & kBlock ? Places::Everything() : address.places;
}

void PointerAnalysis::Escape(const Origin& value) {
  Origin escaped = value;
  if (value.bases & kInsideFrame) escaped |= whole_frame_;
  escaped.places = escaped.places.AndBeyond();
  WriteThrough(escaped);
}

}  // namespace libacc::ptx
