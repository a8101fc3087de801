#include "runtime/data/declared.h"

#include <memory>
#include <vector>

#include "include/accx_facts.h"
#include "runtime/data/exit.h"
#include "runtime/data/messages.h"
#include "runtime/data/transaction.h"

namespace libacc {

absl::Status Declare(DataEnvironment& environment,
                     const Image::Variable& variable, DeviceAddress device) {
  static constexpr Caller kDeclare = {"declare"};
  Transaction transaction(environment);
  if (variable.is_link) {
    transaction.AddLink({variable.host, device});
    return transaction.Commit();
  }
  if (variable.host.empty()) return transaction.Commit();
  if (!transaction.table().Overlapping(variable.host).empty()) {
    return NotPresentError(
        transaction, {"declare", variable.host, variable.name.c_str()},
        "A `declare` global can belong to one executable or library only.");
  }
  auto mapping = std::make_unique<Mapping>();
  mapping->host = variable.host;
  mapping->device = device;
  mapping->kind = MappingKind::kDeclared;
  mapping->created_at = {&kDeclare};
  environment.services().copier.address_watch().Cover(mapping->device_range());
  transaction.table().Insert(std::move(mapping));
  if (variable.name.starts_with(ACCX_CONSTANT_PREFIX)) {
    transaction.Add(Transfer::Kind::kUpload, SeenBy::kProgram, variable.host,
                    device);
  }
  return transaction.Commit();
}

absl::Status Undeclare(DataEnvironment& environment,
                       const Image::Variable& variable, DeviceAddress device) {
  Transaction transaction(environment);
  transaction.RemoveLink(device);
  for (Mapping* mapping : transaction.table().Overlapping(variable.host)) {
    if (mapping->structured == 0 || mapping->is_permanent()) {
      Unmap(transaction, *mapping);
    }
  }
  return transaction.Commit();
}

}  // namespace libacc
