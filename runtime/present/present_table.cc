#include "runtime/present/present_table.h"

#include <cstdint>

namespace libacc {

PresentTable::~PresentTable() {
  for (Mapping* mapping : All()) delete mapping;
}

PresentTable::Mappings PresentTable::Layer::Overlapping(HostRange range) const {
  Mappings found;
  if (range.empty() || by_host.empty()) return found;
  Mapping* mapping = Find({range.begin, 1});
  if (mapping == nullptr) mapping = by_host.Above(range.begin.value());
  while (mapping != nullptr && mapping->host.begin < range.end()) {
    found.push_back(mapping);
    mapping = by_host.Above(mapping->host.begin.value());
  }
  return found;
}

Mapping* PresentTable::Layer::OverlappingOnDevice(DeviceRange range) const {
  Mapping* const found = by_device.AtOrBelow((range.end() - 1).value());
  return found != nullptr && found->device_range().Overlaps(range) ? found
                                                                   : nullptr;
}

Mapping* PresentTable::FindAndRemember(HostRange range) {
  Mapping* const whole = FindWhole(range);
  if (whole != nullptr) recent_[PlaceOf(range)] = {whole, removals_};
  return whole;
}

Mapping* PresentTable::FindAndKeep(HostRange range) {
  Mapping* const whole = FindWhole(range);
  if (whole == nullptr) return FindMember(range);
  return last_found_ = whole;
}

Mapping* PresentTable::Find(DeviceAddress address) const {
  Mapping* const whole = wholes_.OverlappingOnDevice({address, 1});
  return whole != nullptr ? whole : members_.OverlappingOnDevice({address, 1});
}

PresentTable::Mappings PresentTable::WholesOverlapping(HostRange range) const {
  return wholes_.Overlapping(range);
}

PresentTable::Mappings PresentTable::MembersOverlapping(HostRange range) const {
  return members_.Overlapping(range);
}

PresentTable::Mappings PresentTable::Overlapping(HostRange range) const {
  Mappings found = WholesOverlapping(range);
  for (Mapping* member : MembersOverlapping(range)) found.push_back(member);
  return found;
}

PresentTable::Mappings PresentTable::Overlapping(DeviceRange range) const {
  Mappings found;
  for (const Layer* layer : {&wholes_, &members_}) {
    DeviceRange rest = range;
    while (Mapping* last = layer->OverlappingOnDevice(rest)) {
      found.push_back(last);
      if (last->device <= rest.begin) break;
      rest = DeviceRange::Between(rest.begin, last->device);
    }
  }
  return found;
}

Mapping* PresentTable::WholeAbove(HostAddress address) const {
  return wholes_.by_host.Above(address.value());
}

Mapping* PresentTable::WholeAtOrBelow(HostAddress address) const {
  return wholes_.by_host.AtOrBelow(address.value());
}

PresentTable::Mappings PresentTable::All() const {
  return Overlapping({HostAddress(), SIZE_MAX});
}

Mapping& PresentTable::Insert(std::unique_ptr<Mapping> mapping) {
  Layer& layer = LayerOf(*mapping);
  const ReadGate::Writer writer(gate_);
  layer.by_host.Insert(mapping->host.begin.value(), mapping.get());
  if (!mapping->is_alias) {
    layer.by_device.Insert(mapping->device.value(), mapping.get());
  }
  return *mapping.release();
}

std::unique_ptr<Mapping> PresentTable::Remove(Mapping& mapping) {
  Layer& layer = LayerOf(mapping);
  const ReadGate::Writer writer(gate_);
  ++removals_;
  if (last_found_ == &mapping) last_found_ = nullptr;
  layer.by_host.Erase(mapping.host.begin.value());
  if (!mapping.is_alias) layer.by_device.Erase(mapping.device.value());
  return std::unique_ptr<Mapping>(&mapping);
}

void PresentTable::Move(Mapping& member, DeviceAddress device) {
  const ReadGate::Writer writer(gate_);
  members_.by_device.Erase(member.device.value());
  member.device = device;
  members_.by_device.Insert(device.value(), &member);
}

}  // namespace libacc
