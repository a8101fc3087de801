// What the source pass tells the plugin about one directive.
//
// GCC's parsers reject or flatten many clauses. So the source pass takes them
// off the directive and writes a *marker*: calls whose first argument is the
// encoded Marker, and whose other arguments are the *operands*, the expressions
// that the front end must resolve. The plugin removes the calls again.
//
// In C and C++ the marker rides in a directive of its own. `data` wraps the
// next statement, and `wait` serves a directive that has none. (Or the call
// is a plain statement: always in C++, where `wait` crashes GCC in a template.)
//
//   #pragma acc parallel loop gang copy(s.x[:n]) if(on)
//
//   #pragma acc data if(__accx_marker("...", (on)?1:0, &(s.x), (long)(n)))
//   #pragma acc parallel loop gang
//
// In Fortran it is a run of calls ahead of the directive. Only a procedure
// component with no interface takes every kind of variable, polymorphic ones
// too. The roots go in calls apart, since the plugin drops the code that passes
// them:
//
//   !$acc data copy(t%u(:n, k)) if(on)
//
//   block
//     type accx_calls
//       sequence
//       procedure(), pointer, nopass :: accx_marker, accx_condition, ...
//     end type
//     type(accx_calls) :: accx
//     call accx%accx_marker('...')
//     call accx%accx_condition((on))
//     call accx%accx_operands((n), (k))
//     call accx%accx_root(t)
//     call accx%accx_end()
//   end block
//   !$acc data
//
// The calls may also be of external procedures whose names start like those.
//
// The plugin is built from source for the user's GCC, so this library uses only
// the standard one.

#ifndef TOOLS_INSTALLED_COMPILER_MARKER_MARKER_H_
#define TOOLS_INSTALLED_COMPILER_MARKER_MARKER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace libacc::marker {

// Ends the file name in the line markers of generated Fortran. The plugin takes
// it off again, and silences warnings on those lines.
inline constexpr std::string_view kGeneratedSuffix = "<libacc>";

// A common block of this name, followed by that of another, says that the other
// is in a `declare` directive.
inline constexpr char kCommonPrefix[] = "accx_declared_";

// GCC takes no `routine` directive in a class. There the function gets this
// attribute, with the level as a string.
inline constexpr char kRoutineAttribute[] = "accx_routine";

// Beside OpenMP in Fortran, a construct is disguised as a `critical` with
// this and its own name: `!$omp critical (accx_kernels)`. A loop is an
// `!$omp do` whose chunk size is kDisguisedLoop plus a bit for each clause.
inline constexpr char kDisguisedRegion[] = "accx_";
inline constexpr int kDisguisedLoop = 0x7acc0000;
inline constexpr std::string_view kLoopClauses[] = {
    "gang", "worker", "vector", "seq", "auto", "independent"};

enum class Directive : uint8_t {
  // GCC's own directive follows, with the clauses that shape its loop. For
  // host_data, that is a bare `data`.
  kParallel,
  kKernels,
  kSerial,
  kLoop,
  kData,
  kHostData,
  // None follows.
  kEnterData,
  kExitData,
  kUpdate,
  kWait,
  kInit,
  kShutdown,
  kSet,
  // Inside a function. In C it holds for the rest of the block. In Fortran the
  // marker is the last statement of its scope, whose statements GCC wraps
  // because of a `declare create` of a variable named accx_declared_N.
  kDeclare,
  // Fortran's acc_is_present. The marker stands somewhere ahead of the call,
  // has
  // no operands, and runs nothing. The call becomes one of
  // accx_f_marked_present
  // with `number` and then the operands, all integer(8).
  kIsPresent,
};

enum class Clause : uint8_t {
  // These name a variable.
  kCopy,
  kCopyIn,
  kCopyOut,
  kCreate,
  kPresent,
  kNoCreate,
  kDelete,
  kDevicePointer,
  kDeviceResident,
  kAttach,
  kDetach,
  kSelf,
  kDevice,
  kUseDevice,
  kPrivate,
  kFirstPrivate,
  kReduction,
  // These have one operand. The condition is the first item, if there is one:
  // `if`, and for a compute construct `if` and not `self`.
  kCondition,
  kAsync,  // A bare one has acc_async_noval.
  kWait,
  kWaitDevice,
  kNumGangs,
  kNumWorkers,
  kVectorLength,
  kDeviceType,
  kDeviceNum,
  kDefaultAsync,
  kBytes,  // Of a routine: the length of the item before it.
  // These have none.
  kWaitAll,
  kFinalize,
  kIfPresent,
  kDefaultNone,
  kDefaultPresent,
};

constexpr bool NamesVariable(Clause clause) {
  return clause <= Clause::kReduction;
}
constexpr bool HasOneOperand(Clause clause) {
  return clause >= Clause::kCondition && clause <= Clause::kBytes;
}

// An index has only `first`. Each part that is there is an operand.
struct Subscript {
  bool is_range = false;
  bool has_first = false;
  bool has_last = false;  // In C and C++, a count.
  bool has_step = false;

  bool operator==(const Subscript&) const = default;
};

// A member, or else one pair of brackets or parentheses.
struct Step {
  std::string member;  // In Fortran, in lower case.
  std::vector<Subscript> subscripts;

  bool operator==(const Step&) const = default;
};

// A variable's operands are its root, and then its path's subscripts. In C and
// C++ the root is the address of all that precedes the first range. In Fortran
// it is the first name.
struct Item {
  Clause clause = Clause::kCopy;
  // "zero" or "readonly", or a reduction's operator as C spells it: + * max min
  // & | ^ && ||, and == and != for .eqv. and .neqv.
  std::string modifier;
  std::string text;  // As written.
  std::vector<Step> path;

  bool operator==(const Item&) const = default;
};

struct Marker {
  Directive directive = Directive::kData;
  std::string file;
  int line = 0;
  int number = 0;       // Unique in the source, for kIsPresent.
  std::string routine;  // "acc_copyin", if the marker stands for that call.
  std::vector<Item> items;

  bool operator==(const Marker&) const = default;
};

// The text has only characters that are plain in a C or Fortran literal.
std::string Encode(const Marker& marker);
std::optional<Marker> Decode(std::string_view text);

}  // namespace libacc::marker

#endif  // TOOLS_INSTALLED_COMPILER_MARKER_MARKER_H_
