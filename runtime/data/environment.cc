#include "runtime/data/environment.h"

namespace libacc {

DataEnvironment::DataEnvironment(const DeviceServices& services)
    : services_(services) {
  if (services.id.type != DeviceType::kEmulated) return;
  services.copier.address_watch().SetTest([this](DeviceAddress address) {
    const ReadGate::Reader reader(table_.gate());
    const Mapping* const mapping = table_.Find(address);
    return mapping != nullptr && mapping->exposure == Exposure::kPrivate;
  });
}

HostAddress DataEnvironment::HostAddressOf(DeviceAddress address) const {
  const ReadGate::Reader reader(table_.gate());
  const Mapping* const mapping = table_.Find(address);
  return mapping != nullptr ? mapping->ToHost(address) : HostAddress();
}

bool DataEnvironment::IsInWhole(HostRange range) const {
  const ReadGate::Reader reader(table_.gate());
  return table_.FindWhole(range) != nullptr;
}

bool DataEnvironment::OverlapsAny(HostRange range) const {
  const ReadGate::Reader reader(table_.gate());
  return table_.OverlapsAny(range);
}

HostRange DataEnvironment::ExtentAround(HostAddress address) const {
  const ReadGate::Reader reader(table_.gate());
  const Mapping* const mapping = table_.Find(address);
  return mapping != nullptr ? mapping->host : HostRange();
}

}  // namespace libacc
