#include "tests/model/program.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace libacc::model {
namespace {

using std::to_string;

std::string Describe(Range range) {
  return "[" + to_string(range.begin) + ":" + to_string(range.size) + "]";
}

std::string Describe(const Clause& clause) {
  constexpr const char* kActions[] = {
      "copy",   "copyin", "copyout", "create", "present", "no_create",
      "delete", "attach", "detach",  "self",   "device",  "no_clause"};
  std::string text = clause.is_implicit ? "implicit " : "";
  text += kActions[static_cast<size_t>(clause.action)];
  text += clause.is_member ? "(member " : "(";
  if (clause.is_zeroed) text += "zero: ";
  text += Describe(clause.range);
  for (const Dimension& dimension : clause.dimensions) {
    text += ", " + to_string(dimension.count) + " times every " +
            to_string(dimension.stride);
  }
  if (clause.pointer) text += " through " + to_string(*clause.pointer);
  return text + ")";
}

}  // namespace

const std::vector<size_t>& AllPointers() {
  static const std::vector<size_t> pointers = [] {
    std::vector<size_t> all;
    for (size_t base = 0; base < kStructs.end(); base += kStructSize) {
      for (size_t field : kPointerFields) all.push_back(base + field);
    }
    for (size_t at = kPointerArray.begin; at < kFirstArray;
         at += kPointerSize) {
      all.push_back(at);
    }
    return all;
  }();
  return pointers;
}

bool OverlapsPointer(Range range) {
  return std::any_of(AllPointers().begin(), AllPointers().end(),
                     [&](size_t at) { return PointerAt(at).Overlaps(range); });
}

std::vector<Range> Elements(const Clause& clause) {
  std::vector<Range> elements = {clause.range};
  for (const Dimension& dimension : clause.dimensions) {
    std::vector<Range> repeated;
    for (Range element : elements) {
      for (size_t i = 0; i < dimension.count; ++i) {
        repeated.push_back(
            {element.begin + i * dimension.stride, element.size});
      }
    }
    elements = std::move(repeated);
  }
  return elements;
}

bool IsMemberSection(const Clause& clause) {
  return clause.pointer && *clause.pointer < kStructs.end() &&
         NamesData(clause);
}

bool NamesAllOf(const Operation& operation, Range whole) {
  return std::any_of(
      operation.clauses.begin(), operation.clauses.end(),
      [&](const Clause& clause) { return clause.range.Contains(whole); });
}

const char* Name(Kind kind) {
  constexpr const char* kNames[] = {"enter data",
                                    "exit data",
                                    "data {",
                                    "} end data",
                                    "update",
                                    "kernel Mix",
                                    "kernel Follow",
                                    "kernel FollowSection",
                                    "kernel Sum",
                                    "host fills",
                                    "host sets pointer",
                                    "host frees",
                                    "wait",
                                    "wait all",
                                    "poll",
                                    "deviceptr",
                                    "kernel AddressOf",
                                    "map_data",
                                    "unmap_data",
                                    "memcpy_to_device",
                                    "memcpy_from_device",
                                    "memcpy_device",
                                    "kernel MixDevicePointers",
                                    "foreign write",
                                    "foreign read"};
  static_assert(std::size(kNames) == kKindCount);
  return kNames[static_cast<size_t>(kind)];
}

std::string Describe(const Operation& operation) {
  constexpr const char* kInterfaces[] = {"acc_*", "GOACC_*", "accx_*", "facts"};
  std::string text = Name(operation.kind);
  for (const Clause& clause : operation.clauses) text += " " + Describe(clause);
  if (operation.kind == Kind::kSetPointer) {
    text += " " + to_string(operation.to) + " = " +
            (operation.size != 0 ? to_string(operation.from) : "null");
  } else if (operation.size != 0) {
    text += " to " + Describe(Range{operation.to, operation.size}) + " from " +
            to_string(operation.from);
  }
  for (size_t pointer : operation.path) text += " via " + to_string(pointer);
  if (operation.finalize) text += " finalize";
  if (operation.if_present) text += " if_present";
  if (operation.awaited) text += " wait(" + to_string(*operation.awaited) + ")";
  if (operation.queue != kSync) {
    text += " async(" + to_string(operation.queue) + ")";
  }
  if (operation.kind <= Kind::kUpdate || operation.kind == Kind::kFree) {
    text += std::string("  // ") +
            kInterfaces[static_cast<size_t>(operation.interface)];
  }
  return text;
}

}  // namespace libacc::model
