#include "runtime/clause/clause.h"

namespace libacc {

const char* Name(Action action) {
  switch (action) {
    case Action::kCopy:
      return "copy";
    case Action::kCopyIn:
      return "copyin";
    case Action::kCopyOut:
      return "copyout";
    case Action::kCreate:
      return "create";
    case Action::kPresent:
      return "present";
    case Action::kNoCreate:
      return "no_create";
    case Action::kDelete:
      return "delete";
  }
  return "unknown";
}

}  // namespace libacc
