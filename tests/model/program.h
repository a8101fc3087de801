// A test program: operations on one arena of host memory. Every address is an
// offset into the arena.

#ifndef TESTS_MODEL_PROGRAM_H_
#define TESTS_MODEL_PROGRAM_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace libacc::model {

struct Range {
  size_t begin = 0;
  size_t size = 0;

  size_t end() const { return begin + size; }
  bool Contains(Range other) const {
    return begin <= other.begin && other.end() <= end();
  }
  bool Overlaps(Range other) const {
    return size != 0 && other.size != 0 && begin < other.end() &&
           other.begin < end();
  }
  bool operator==(const Range&) const = default;
};

// The arena starts with an array of structs, then an array of pointers. The
// rest is arrays of bytes, with no gaps between them.
inline constexpr size_t kPointerSize = sizeof(void*);
inline constexpr size_t kStructSize = 64;
inline constexpr size_t kPointerFields[] = {8, 16, 40};
inline constexpr Range kMemberFields[] = {{4, 4}, {24, 16}, {48, 13}};
inline constexpr Range kStructs = {0, 4 * kStructSize};
inline constexpr Range kPointerArray = {kStructs.size, 6 * kPointerSize};
inline constexpr size_t kFirstArray = kStructs.size + kPointerArray.size;
inline constexpr size_t kLargestArena = size_t{48} << 20;

inline Range PointerAt(size_t offset) { return {offset, kPointerSize}; }
inline Range StructAround(size_t offset) {
  return {offset - offset % kStructSize, kStructSize};
}
// Where the arena has pointers.
const std::vector<size_t>& AllPointers();
bool OverlapsPointer(Range range);

inline constexpr int kQueueCount = 4;
// The program holds this queue's CUDA stream, and waits for that directly.
inline constexpr int kHeldQueue = kQueueCount - 1;
inline constexpr int kSync = -2;  // acc_async_sync

enum class Action : uint8_t {
  kCopy,
  kCopyin,
  kCopyout,
  kCreate,
  kPresent,
  kNoCreate,
  kDelete,
  kAttach,
  kDetach,
  kSelf,
  kDevice,
  kNone,  // A kernel's pointer with no clause.
};

struct Dimension {
  size_t count = 1;
  ptrdiff_t stride = 0;
};

struct Clause {
  Action action = Action::kCopy;
  Range range;  // With `dimensions`, the first element.
  std::vector<Dimension> dimensions;
  std::optional<size_t> pointer;  // To attach or detach.
  bool is_member = false;         // Written `s.member`.
  bool is_implicit = false;
  bool is_zeroed = false;  // By the modifier `zero`.
};

inline bool NamesData(const Clause& clause) {
  return clause.action != Action::kAttach && clause.action != Action::kDetach;
}

// Whether it gives absent data a device copy.
inline bool Allocates(const Clause& clause) {
  return clause.range.size != 0 && clause.action <= Action::kCreate;
}

// The contiguous pieces that a clause names.
std::vector<Range> Elements(const Clause& clause);

enum class Kind : uint8_t {
  // Directives, with `clauses`.
  kEnter,
  kExit,
  kBeginRegion,
  kEndRegion,
  kUpdate,
  // Kernels, with `clauses`; kernels.h says what they compute.
  kMix,
  kFollow,
  kFollowSection,
  kSum,
  // The host changes its own memory.
  kFill,
  kSetPointer,
  // It frees `to`, which later operations may take for data of any type. Only
  // Interface::kFacts tells the runtime. With an odd salt the bytes change.
  kFree,
  // `queue` is the one that waits.
  kWait,
  kWaitAll,
  kPoll,
  // Device addresses in the program's hands.
  kHandOut,
  kKernelHandsOut,  // A kernel returns the address as a number.
  kMapData,
  kUnmapData,
  kMemcpyToDevice,
  kMemcpyFromDevice,
  kMemcpyDevice,
  kMixDevicePointers,
  // The same, behind the runtime's back, as CUDA or MPI would use them.
  kForeignWrite,
  kForeignRead,
};
inline constexpr size_t kKindCount =
    static_cast<size_t>(Kind::kForeignRead) + 1;

enum class Interface : uint8_t { kRoutine, kGcc, kAccx, kFacts };

// Those that a compiler uses know of struct members and of wait clauses.
inline bool IsCompiled(Interface interface) {
  return interface == Interface::kGcc || interface == Interface::kFacts;
}

struct Operation {
  Kind kind = Kind::kWaitAll;
  Interface interface = Interface::kAccx;
  int queue = kSync;
  std::optional<int> awaited;  // A queue to wait for first.
  std::vector<Clause> clauses;
  bool finalize = false;
  bool if_present = false;

  // The bytes written and read; `size` of each. For kSetPointer, `to` is the
  // pointer, and `from` its new value, or null if `size` is 0.
  size_t to = 0;
  size_t from = 0;
  size_t size = 0;
  // The device's side is reached through these pointers, one after another.
  std::vector<size_t> path;
  uint8_t salt = 0;  // Varies the bytes written.
};

// Written `s.pointer[first:size]`.
bool IsMemberSection(const Clause& clause);
bool NamesAllOf(const Operation& operation, Range whole);

struct Program {
  size_t arena_size = kFirstArray;
  std::vector<Operation> operations;
  bool ends_with_shutdown = false;
};

const char* Name(Kind kind);
std::string Describe(const Operation& operation);

// What the host writes at byte `index` of a fill.
inline uint8_t FillByte(size_t index, uint8_t salt) {
  return ((static_cast<uint32_t>(index) + salt * 977U) * 2654435761U) >> 24;
}

}  // namespace libacc::model

#endif  // TESTS_MODEL_PROGRAM_H_
