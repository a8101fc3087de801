#include "runtime/data/leftovers.h"

#include "runtime/clause/plan.h"
#include "runtime/data/attach.h"
#include "runtime/data/exit.h"
#include "runtime/data/transaction.h"

namespace libacc {
namespace {

// A clause on more than the pointer is a parent, and adopts it. One on the same
// bytes may be a struct with no other member.
bool IsReused(Transaction& transaction, const Directive& directive,
              HostRange pointer, HostRange named) {
  if (named != pointer) return !named.Contains(pointer);
  const Attachment* const attachment =
      transaction.attachments().Find(pointer.begin);
  return attachment == nullptr || !IsCurrent(*attachment) ||
         IsOnlyCopiedOut(directive.data, pointer);
}

}  // namespace

void DropDeadPointerMembers(Transaction& transaction,
                            const Directive& directive) {
  const PresentTable& table = transaction.table();
  if (!table.has_members()) return;
  for (const DataClause& clause : directive.data) {
    if (!Creates(clause.action) || clause.parent) continue;
    for (Mapping* member : table.MembersOverlapping(clause.range)) {
      const HostRange pointer = member->host;
      if (member->is_pointer_member && member->structured == 0 &&
          table.FindWhole(pointer) == nullptr &&
          IsReused(transaction, directive, pointer, clause.range)) {
        transaction.attachments().Erase(pointer.begin);
        Unmap(transaction, *member);
      }
    }
  }
}

}  // namespace libacc
