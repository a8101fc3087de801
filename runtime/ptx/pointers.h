// Where a kernel's registers may point, and so what it may write.

#ifndef RUNTIME_PTX_POINTERS_H_
#define RUNTIME_PTX_POINTERS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "runtime/ptx/places.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {

// GCC's names for a kernel's parameter and for its frame's address.
inline constexpr std::string_view kBlockParameter = "%in_ar0";
inline constexpr std::string_view kFrame = "%frame";

// Whether `store` ends the loop body that broadcasts a word of the frame to
// the warp: load, unpack, two shuffles, pack, store to the same address.
bool EndsFrameBroadcast(absl::Span<const Statement> kernel, size_t store);

// Follows addresses from the argument block through registers and the frame,
// in any order of execution. An address that goes anywhere else, into memory
// or to a function, escapes: all that it leads to then counts as written.
//
// It relies on one habit of GCC's: a broadcast hands a register or a cell of
// the frame to that same register or cell in other threads, and so moves no
// address to a new holder.
class PointerAnalysis {
 public:
  explicit PointerAnalysis(absl::Span<const Statement> kernel);

  // Includes the places that for other reasons must be in global memory.
  const Places& written() const { return written_; }
  // One more than the last slot that the kernel is seen to load.
  size_t slots_used() const { return slots_used_; }
  // The most words of what one slot points at that it is seen to load.
  size_t widest_pointee() const { return widest_pointee_; }

  // What an operand's value may be derived from.
  Places PlacesOf(std::string_view operand) const {
    return OriginOf(operand).places;
  }
  // Whether a memory operand lies in the kernel's own frame.
  bool IsInFrame(std::string_view operand) const {
    return (OriginOf(operand).bases & kInsideFrame) != 0;
  }

  // Whether a memory operand lies in one of GCC's buffers in shared memory.
  bool IsBroadcast(std::string_view operand) const;
  bool IsVectorReduction(std::string_view operand) const;
  bool IsShared(std::string_view operand) const;

 private:
  enum Base : uint8_t {
    kBlock = 1,  // The block's first byte.
    kInsideBlock = 2,
    kInsideFrame = 4,
    kBroadcast = 8,
    kVectorReduction = 16,
    kWorkerReduction = 32,
  };

  // What a value may be the address of.
  struct Origin {
    Origin& operator|=(const Origin& other);
    bool operator==(const Origin&) const = default;

    Places places;
    uint8_t bases = 0;
  };

  void Visit(const Statement& statement);
  void VisitLoad(const Statement& load);
  void VisitStore(const Statement& store);
  void VisitOtherAccess(const Statement& access);
  void VisitComputation(const Statement& statement);

  Origin OriginOf(std::string_view operand) const;
  Origin SourcesOf(const Statement& statement) const;
  Origin Load(const Statement& access, std::string_view address);
  void Assign(std::string_view operand, const Origin& origin);
  void Widen(Origin& holder, const Origin& origin);
  void WriteThrough(const Origin& address);
  void Escape(const Origin& value);

  absl::flat_hash_map<std::string_view, Origin> names_;
  absl::flat_hash_map<int64_t, Origin> frame_words_;
  Origin whole_frame_;
  Places written_;
  size_t slots_used_ = 0;
  size_t widest_pointee_ = 0;
  bool changed_ = false;
};

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_POINTERS_H_
