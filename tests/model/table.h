#ifndef TESTS_MODEL_TABLE_H_
#define TESTS_MODEL_TABLE_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "tests/model/program.h"

namespace libacc::model {

struct Mapping {
  int id = 0;
  Range range;
  size_t structured = 0;
  size_t dynamic = 0;
  // A struct's member, which counts apart from a parent that contains it. No
  // other mappings overlap.
  bool is_member = false;
  bool is_users = false;       // From acc_map_data.
  bool is_handed_out = false;  // The program knows its device address.
};

// A pointer whose counter is not zero (2.6.8), or an attach that is remembered.
struct Attachment {
  size_t pointer = 0;
  size_t value = 0;  // Where the host's pointer pointed.
  int target = 0;    // A mapping's id; the mapping may be gone.
  size_t count = 0;
  // Of a remembered one: kernels may follow the device's pointer.
  bool is_adopted = false;
};

// What a clause of an open region or a running kernel has to undo.
struct Hold {
  Clause clause;
  std::optional<int> mapping;
  bool detaches = false;
  bool is_remembered = false;  // Its attach found the pointer absent.
};

struct Region {
  Interface interface = Interface::kGcc;
  int queue = kSync;
  std::vector<Hold> holds;
};

// What is present. Plain lists, searched from end to end.
struct Table {
  // Of the mappings that contain all of `range`, the member or the parent.
  const Mapping* Innermost(Range range) const;
  const Mapping* Outermost(Range range) const;
  bool IsAbsent(Range range) const;
  const Mapping* FindMapping(int id) const;
  Mapping& MappingWith(int id);
  // Those that a kernel may follow: attached or adopted.
  std::vector<Attachment> Links() const;
  std::optional<Attachment> FindLink(size_t pointer) const;
  bool OverlapsAttached(Range range) const;

  std::vector<Mapping> mappings;
  std::vector<Attachment> attachments;
  std::vector<Attachment> remembered;  // For late parents.
  // Shared, since the table is copied for each operation.
  std::vector<std::shared_ptr<const Region>> regions;
  int last_id = 0;
};

Attachment* FindIn(std::vector<Attachment>& list, size_t pointer);
void EraseFrom(std::vector<Attachment>& list, size_t pointer);

// The bytes of `ranges` that are not in `hole`.
void Subtract(Range hole, std::vector<Range>& ranges);

}  // namespace libacc::model

#endif  // TESTS_MODEL_TABLE_H_
