#include "runtime/check/pointer_check.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "runtime/check/both_copies.h"
#include "runtime/check/bytes.h"
#include "runtime/trace/observer.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

constexpr FindingKind kFollowed = {"unattached-pointer", Severity::kError};
constexpr FindingKind kReachable = {"unattached-pointer", Severity::kAdvice};
constexpr FindingKind kTargetLeft = {"deleted-target", Severity::kAdvice};

// These bound the cost of an array of integers that look like addresses.
constexpr size_t kMostPointers = size_t{1} << 22;
constexpr size_t kMostSuspects = 64;
// In anything larger, only the very start of present data counts as a pointer.
constexpr size_t kLargestStruct = 4096;

// An emulated kernel reaches a `declare` global at its host address.
const Mapping* TargetOf(const PresentTable& table, HostAddress value) {
  const Mapping* const target = table.Find(value);
  return target != nullptr && target->kind != MappingKind::kDeclared ? target
                                                                     : nullptr;
}

// A class may keep a container for the host beside a plain pointer for kernels.
bool HasAttachedTwin(const Attachments& attachments, HostAddress location,
                     const Mapping& target) {
  const HostRange nearby = {location - kLargestStruct, 2 * kLargestStruct};
  return std::ranges::any_of(attachments.WithTargetIn(target.host),
                             [&](const Attachment& attachment) {
                               return nearby.Contains(attachment.pointer);
                             });
}

std::string DescribePointer(Findings& findings, HostAddress location) {
  const std::string variable = findings.NameAt(location);
  return absl::StrCat("the pointer at ",
                      variable.empty() ? ToString(location) : variable);
}

}  // namespace

void PointerCheck::OnEvent(const Event& event) {
  if (threads_.size() < 2) threads_.insert(ThreadNumber());
  const HostRange range = {event.host, event.bytes};
  switch (event.kind) {
    case EventKind::kUpload:
      if (event.phase == Phase::kEnd || event.strided) break;
      [[fallthrough]];
    case EventKind::kDetach:
      return NotePointers(range);
    case EventKind::kUnmap:
      return Forget(range);
    case EventKind::kLaunch:
      return event.phase == Phase::kBegin ? BeforeLaunch(event) : AfterLaunch();
    case EventKind::kTargetLeft:
      return OnTargetLeft(event);
    default:
      break;
  }
}

void PointerCheck::Forget(HostRange range) {
  sent_.erase(sent_.lower_bound(range.begin), sent_.lower_bound(range.end()));
}

void PointerCheck::NotePointers(HostRange range) {
  if (!environment_.Locate(range).device) return;
  Forget(range);
  ReadHost(range, [&](HostAddress address, std::string_view bytes) {
    if (sent_.size() >= kMostPointers) return;
    for (const auto& [location, value] : FindPointers(address, bytes)) {
      sent_.emplace(location, value);
    }
  });
}

void PointerCheck::AddSuspectsIn(LockedEnvironment& locked,
                                 const Mapping& parent,
                                 std::vector<Suspect>& suspects) {
  const Attachments& attachments = locked.attachments();
  for (auto it = sent_.lower_bound(parent.host.begin);
       it != sent_.end() && parent.host.Contains(it->first) &&
       suspects.size() < kMostSuspects;
       ++it) {
    const auto [location, value] = *it;
    const Mapping* const target = TargetOf(locked.table(), value);
    if (target == nullptr ||
        (parent.host.size > kLargestStruct && value != target->host.begin) ||
        attachments.AnyPointerIn({location, sizeof(void*)}) ||
        HasAttachedTwin(attachments, location, *target)) {
      continue;
    }
    suspects.push_back({value, target->host, target->created_at, location,
                        parent.ToDevice(location), parent.created_at});
  }
}

// Starts at the kernel's arguments and follows the attached pointers.
std::vector<PointerCheck::Suspect> PointerCheck::FindSuspects(
    const Event& launch) {
  LockedEnvironment locked(environment_);
  const PresentTable& table = locked.table();
  std::vector<Suspect> suspects;
  std::vector<const Mapping*> pending;
  absl::flat_hash_set<const Mapping*> seen;
  const auto reach = [&](const Mapping* mapping) {
    if (mapping != nullptr && seen.insert(mapping).second) {
      pending.push_back(mapping);
    }
  };

  for (size_t at = 0; at + sizeof(void*) <= launch.arguments.size();
       at += sizeof(void*)) {
    uintptr_t word = 0;
    std::memcpy(&word, &launch.arguments[at], sizeof word);
    reach(table.Find(DeviceAddress(word)));
    const Mapping* const target = TargetOf(table, HostAddress(word));
    if (target != nullptr && MayBePointer(word)) {
      suspects.push_back({HostAddress(word), target->host, target->created_at});
    }
  }
  while (!pending.empty() && !sent_.empty()) {
    const Mapping& parent = *pending.back();
    pending.pop_back();
    AddSuspectsIn(locked, parent, suspects);
    for (const Attachment& attachment :
         locked.attachments().WithPointerIn(parent.host)) {
      if (attachment.target) reach(table.Find(attachment.target));
    }
  }
  return suspects;
}

void PointerCheck::BeforeLaunch(const Event& event) {
  const CallSite site = CallScope::Current();
  if (findings_.Has(kFollowed, site) || findings_.Has(kReachable, site)) return;
  std::vector<Suspect> suspects = FindSuspects(event);
  // The program may have written a device address there itself.
  std::erase_if(suspects, [&](const Suspect& suspect) {
    return suspect.device && ReadWord(environment_.services().copier,
                                      suspect.device) != suspect.value.value();
  });
  if (suspects.empty() || !environment_.services().queues.WaitAll().ok())
    return;
  if (event.device_id.type == DeviceType::kEmulated) {
    for (Suspect& suspect : suspects) {
      suspect.target_fingerprint = Fingerprint(suspect.target);
    }
  }
  launching_[ThreadNumber()] = std::move(suspects);
}

void PointerCheck::AfterLaunch() {
  const auto launch = launching_.extract(ThreadNumber());
  if (launch.empty()) return;
  const DeviceServices& services = environment_.services();
  std::vector<Suspect>& suspects = launch.mapped();
  if (!services.queues.WaitAll().ok() ||
      !services.device.default_stream().Synchronize().ok()) {
    return Report(suspects.front(), "The kernel faulted.");
  }
  for (const Suspect& suspect : suspects) {
    // With several threads, another one may have written there.
    if (suspect.target_fingerprint && threads_.size() == 1 &&
        suspect.target_fingerprint != Fingerprint(suspect.target)) {
      return Report(suspect, "The kernel wrote to the host's copy.");
    }
  }
  for (const Suspect& suspect : suspects) {
    // A kernel that stores a device address there is the cure.
    if (!suspect.device ||
        ReadWord(services.copier, suspect.device) == suspect.value.value()) {
      return Report(suspect, nullptr);
    }
  }
}

void PointerCheck::Report(const Suspect& suspect, const char* evidence) {
  std::string text = absl::StrCat(
      "the kernel can reach ",
      suspect.location ? DescribePointer(findings_, suspect.location)
                       : "a pointer that this construct copies in",
      ", which is not attached\nit holds the host address ",
      ToString(suspect.value), ", in ", findings_.DescribeData(suspect.target),
      "\nthe target was mapped by ", Describe(suspect.target_created_at));
  if (suspect.location) {
    absl::StrAppend(&text, "\nthe pointer was mapped by ",
                    Describe(suspect.parent_created_at));
  }
  absl::StrAppend(
      &text, "\n",
      evidence != nullptr ? evidence : "A GPU faults if the kernel follows it.",
      " Attach it, or map its target as a member: `copyin(s.p[0:n])`.");
  findings_.Add(evidence != nullptr ? kFollowed : kReachable,
                CallScope::Current(), text);
}

// The same directive may since have detached the pointer or unmapped it too.
void PointerCheck::OnTargetLeft(const Event& event) {
  CallSite parent_created_at;
  {
    LockedEnvironment locked(environment_);
    const Attachment* const attachment = locked.attachments().Find(event.host);
    const Mapping* const parent = locked.table().Find(event.host);
    if (attachment == nullptr || attachment->target || parent == nullptr)
      return;
    parent_created_at = parent->created_at;
  }
  findings_.Add(
      kTargetLeft, CallScope::Current(),
      absl::StrCat("deletes the target of ",
                   DescribePointer(findings_, event.host),
                   ", which is still attached\nthe pointer was mapped by ",
                   Describe(parent_created_at),
                   "\nA kernel that follows it reaches freed device memory. "
                   "Detach it first."));
}

}  // namespace libacc
