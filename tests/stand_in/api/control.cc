#include "tests/stand_in/control.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "tests/stand_in/api/driver.h"
#include "tests/stand_in/api/entry_points.h"
#include "tests/stand_in/model/complain.h"

namespace libacc::stand_in {
namespace {

StandInUsage Usage(const Driver& driver) {
  StandInUsage usage = driver.usage;
  usage.device_allocations = driver.memory.device_total().allocations;
  usage.device_bytes = driver.memory.device_total().bytes;
  usage.pinned_allocations = driver.memory.pinned_total().allocations;
  usage.pinned_bytes = driver.memory.pinned_total().bytes;
  usage.streams = driver.streams.size();
  usage.events = driver.events.size();
  usage.modules = driver.modules.size();
  for (const Context& context : driver.contexts) {
    if (context.active) ++usage.contexts;
    for (const auto& stream : context.busy_streams) {
      usage.queued_operations += stream->queue.size();
    }
  }
  return usage;
}

void WriteReport(const Driver& driver, std::FILE* file) {
  const auto write = [&](std::string_view name, uint64_t value) {
    std::fputs(absl::StrCat(name, " ", value, "\n").c_str(), file);
  };
  const StandInUsage usage = Usage(driver);
  write("calls", usage.calls);
  write("injected_faults", usage.injected_faults);
  write("uploads", usage.uploads);
  write("upload_bytes", usage.upload_bytes);
  write("downloads", usage.downloads);
  write("download_bytes", usage.download_bytes);
  write("device_copies", usage.device_copies);
  write("strided_transfers", usage.strided_transfers);
  write("pageable_transfers", usage.pageable_transfers);
  write("launches", usage.launches);
  write("peak_device_bytes", usage.peak_device_bytes);
  write("peak_pinned_bytes", usage.peak_pinned_bytes);
  write("device_allocations", usage.device_allocations);
  write("device_bytes", usage.device_bytes);
  write("pinned_allocations", usage.pinned_allocations);
  write("pinned_bytes", usage.pinned_bytes);
  write("streams", usage.streams);
  write("events", usage.events);
  write("modules", usage.modules);
  write("contexts", usage.contexts);
  write("queued_operations", usage.queued_operations);
  for (const auto& [function, count] : driver.calls) write(function, count);
}

__attribute__((destructor)) void ReportAtExit() {
  const char* path = std::getenv("STAND_IN_REPORT");
  if (path == nullptr) return;
  const std::lock_guard lock(Driver::Lock());
  if (Driver::Get().forked) return;
  std::FILE* file = std::fopen(path, "a");
  if (file == nullptr) {
    Complain(absl::StrCat("cannot write STAND_IN_REPORT=", path));
    return;
  }
  WriteReport(Driver::Get(), file);
  std::fclose(file);
}

}  // namespace

extern "C" {

StandInSettings stand_in_settings() {
  const std::lock_guard lock(Driver::Lock());
  return Driver::Get().settings;
}

void stand_in_configure(StandInSettings settings) {
  const std::lock_guard lock(Driver::Lock());
  Driver::Get().settings = settings;
}

void stand_in_inject(StandInFault fault) {
  const std::lock_guard lock(Driver::Lock());
  Driver::Get().Inject(fault);
}

StandInUsage stand_in_usage() {
  const std::lock_guard lock(Driver::Lock());
  return Usage(Driver::Get());
}

uint64_t stand_in_calls(const char* function) {
  RequireEntryPoint(function);
  const std::lock_guard lock(Driver::Lock());
  const auto& calls = Driver::Get().calls;
  const auto it = calls.find(function);
  return it == calls.end() ? 0 : it->second;
}

void stand_in_reset_counts() {
  const std::lock_guard lock(Driver::Lock());
  Driver& driver = Driver::Get();
  driver.usage = {};
  driver.calls.clear();
  driver.NotePeaks();
}

void stand_in_reset() {
  const std::lock_guard lock(Driver::Lock());
  Driver::Reset();
}

}  // extern "C"
}  // namespace libacc::stand_in
