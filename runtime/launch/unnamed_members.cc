#include "runtime/launch/unnamed_members.h"

#include <cstring>

#include "runtime/base/status.h"
#include "runtime/data/host_memory.h"

namespace libacc {

absl::Status UnnamedMembers::Send() {
  for (const UnnamedBytes& part : parts_) {
    RETURN_IF_ERROR(services_.queues.SettleDownloads(part.host));
    std::vector<std::byte>& bytes = sent_.emplace_back(part.host.size);
    ReadPastObject(part.host.begin, part.object_reaches, absl::MakeSpan(bytes));
    for (const auto& [pointer, value] : part.pointers) {
      std::memcpy(&bytes[pointer - part.host.begin], &value, sizeof value);
    }
    RETURN_IF_ERROR(
        services_.copier.Write(part.device, bytes, {queue_, SeenBy::kLibacc}));
  }
  return absl::OkStatus();
}

absl::Status UnnamedMembers::FetchChanges() {
  for (size_t i = 0; i < parts_.size(); ++i) {
    const UnnamedBytes& part = parts_[i];
    if (!part.may_be_written) continue;
    std::vector<std::byte> now(part.host.size);
    RETURN_IF_ERROR(services_.copier.Download(
        {HostAddress(now.data()), now.size()}, part.device,
        {queue_, SeenBy::kLibacc, /*is_for_libacc=*/true}));
    if (queue_ != QueueId::kSync)
      RETURN_IF_ERROR(services_.queues.Wait(queue_));
    if (now == sent_[i]) continue;
    for (const auto& [pointer, value] : part.pointers) {  // These never cross.
      const size_t offset = pointer - part.host.begin;
      std::memcpy(&now[offset], &sent_[i][offset], sizeof value);
    }
    auto* const host = static_cast<std::byte*>(part.host.begin.pointer());
    for (size_t at = 0; at < now.size(); ++at) {
      if (now[at] != sent_[i][at]) host[at] = now[at];
    }
  }
  return absl::OkStatus();
}

}  // namespace libacc
