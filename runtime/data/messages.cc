#include "runtime/data/messages.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

constexpr size_t kMaxListed = 4;

std::string Describe(HostRange range, const char* name) {
  const std::string variable =
      name != nullptr && *name != '\0' ? name : VariableAt(range.begin);
  return absl::StrCat(variable, variable.empty() ? "" : " ", ToString(range));
}

std::string Line(std::string_view label, std::string_view text) {
  return absl::StrFormat("\n  %-10s %s", label, text);
}

std::string AskedFor(const Request& request) {
  return Line("asked for:",
              absl::StrCat(request.clause, " of ",
                           Describe(request.range, request.name)));
}

std::string Collision(std::string_view label, const Mapping& mapping) {
  return absl::StrCat(
      Line(label, Describe(mapping)),
      Line("", absl::StrCat("created by ", Describe(mapping.created_at))));
}

std::string_view CauseOfOverlap(const Request& request,
                                const PresentTable::Mappings& found) {
  if (std::ranges::all_of(found, &Mapping::is_member)) {
    return "Only some members of a struct are present. Map the struct itself "
           "first, or name just those members.";
  }
  if (found.size() > 1) {
    return "The range spans mappings that were made apart, and these are not "
           "adjacent on the device. Map it as one section.";
  }
  if (found[0]->dynamic > 0 && !found[0]->is_permanent() && request.creates) {
    return "If that memory was freed and reused, its `exit data` is missing. "
           "Otherwise this section is larger than the one mapped: map the "
           "larger one first.";
  }
  return "The section is larger than the one mapped. Check its bounds, or map "
         "all of it.";
}

std::string PartlyPresent(const Request& request,
                          const PresentTable::Mappings& found) {
  std::string text;
  for (const Mapping* mapping : absl::MakeSpan(found).subspan(0, kMaxListed)) {
    text += Collision("overlaps:", *mapping);
  }
  if (found.size() > kMaxListed) {
    text += Line("", absl::StrCat("and ", found.size() - kMaxListed, " more"));
  }
  return text + Line("cause:", CauseOfOverlap(request, found));
}

std::string Absent(const PresentTable& table, HostRange range) {
  if (table.Find(DeviceAddress(range.begin.value())) != nullptr) {
    return Line("cause:",
                "This is a device address. Name the host data, or use a "
                "`deviceptr` clause.");
  }
  std::string text;
  if (const Mapping* below = table.WholeAtOrBelow(range.begin)) {
    text += Collision("below it:", *below);
  }
  if (const Mapping* above = table.WholeAbove(range.begin)) {
    text += Collision("above it:", *above);
  }
  return text + Line("cause:",
                     "No `enter data` or enclosing `data` region maps it on "
                     "this device, or an `exit data` came too early.");
}

std::string LargestUsers(LockedEnvironment& locked) {
  struct User {
    CallSite site;
    size_t bytes = 0;
    size_t count = 0;
  };
  std::map<std::pair<const void*, const void*>, User> by_site;
  const auto add = [&](CallSite site, size_t bytes) {
    User& user = by_site[{site.caller, site.return_address}];
    user = {site, user.bytes + bytes, user.count + 1};
  };
  for (const Mapping* mapping : locked.table().All()) {
    if (!mapping->is_permanent()) add(mapping->created_at, mapping->host.size);
  }
  for (const UserBlock& block : locked.user_blocks().All()) {
    add(block.site, block.range.size);
  }

  std::vector<User> users;
  users.reserve(by_site.size());
  for (const auto& [site, user] : by_site) users.push_back(user);
  std::ranges::sort(users, std::greater(), &User::bytes);
  std::string text;
  for (const User& user : absl::MakeSpan(users).subspan(0, kMaxListed)) {
    text += Line(text.empty() ? "largest:" : "",
                 absl::StrFormat("%d bytes in %d from %s", user.bytes,
                                 user.count, Describe(user.site)));
  }
  return text;
}

}  // namespace

std::string Describe(DeviceId id) {
  return absl::StrCat(Name(id.type), " device ", id.number);
}

std::string Describe(const Mapping& mapping) {
  const std::string range = Describe(mapping.host, mapping.name);
  switch (mapping.kind) {
    case MappingKind::kDeclared:
      return range + ", a `declare` global";
    case MappingKind::kUser:
      return range + ", in the program's own device memory";
    default:
      return absl::StrFormat("%s%s, structured count %d, dynamic count %d",
                             range, mapping.is_member() ? ", a member" : "",
                             mapping.structured, mapping.dynamic);
  }
}

absl::Status NotPresentError(LockedEnvironment& locked, const Request& request,
                             std::string_view advice) {
  const PresentTable::Mappings found =
      locked.table().Overlapping(request.range);
  const std::string head =
      absl::StrCat(" on ", Describe(locked.services().id), AskedFor(request));
  const std::string tail = advice.empty() ? "" : Line("", advice);
  if (found.empty()) {
    return absl::NotFoundError(
        absl::StrCat("data is not present", head,
                     Absent(locked.table(), request.range), tail));
  }
  return absl::OutOfRangeError(absl::StrCat("data is only partly present", head,
                                            PartlyPresent(request, found),
                                            tail));
}

absl::Status OutOfMemoryError(LockedEnvironment& locked, absl::Status status,
                              const Request& request, size_t bytes) {
  if (!absl::IsResourceExhausted(status)) return status;
  const DeviceServices& services = locked.services();
  const MemoryInfo memory =
      services.device.GetMemoryInfo().value_or(MemoryInfo());
  const Pool::Usage usage = services.pool.usage();
  return absl::ResourceExhaustedError(absl::StrCat(
      "out of memory on ", Describe(services.id), ": ", bytes,
      " bytes are needed", AskedFor(request),
      Line("device:",
           absl::StrFormat("%d bytes free of %d; libacc has %d live and %d "
                           "more pooled",
                           memory.free, memory.total, usage.live,
                           usage.held - usage.live)),
      LargestUsers(locked)));
}

absl::Status NotPortableError(const Request& request, std::string_view what,
                              std::string_view cure) {
  return absl::FailedPreconditionError(
      absl::StrCat(what, ", which LIBACC_STRICT forbids", AskedFor(request),
                   Line("cure:", cure)));
}

std::string DumpTable(DataEnvironment& environment) {
  LockedEnvironment locked(environment);
  const PresentTable::Mappings mappings = locked.table().All();
  std::string text =
      absl::StrCat("libacc: present table of ", Describe(locked.services().id),
                   ": ", mappings.size(), " mappings\n");
  for (const Mapping* mapping : mappings) {
    absl::StrAppend(&text, "  ", Describe(*mapping), "\n    at ",
                    ToString(mapping->device), " on the device, created by ",
                    Describe(mapping->created_at), "\n");
    for (const Attachment& attachment :
         locked.attachments().WithPointerIn(mapping->host)) {
      absl::StrAppendFormat(
          &text, "    +%d is attached to %s, count %d\n",
          attachment.pointer.begin - mapping->host.begin,
          attachment.target ? ToString(attachment.target) : "deleted data",
          attachment.count);
    }
  }
  return text;
}

}  // namespace libacc
