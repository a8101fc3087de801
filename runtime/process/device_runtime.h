#ifndef RUNTIME_PROCESS_DEVICE_RUNTIME_H_
#define RUNTIME_PROCESS_DEVICE_RUNTIME_H_

#include <atomic>
#include <memory>
#include <utility>

#include "runtime/base/settings.h"
#include "runtime/copy/copier.h"
#include "runtime/data/environment.h"
#include "runtime/device/device.h"
#include "runtime/launch/program.h"
#include "runtime/memory/pool.h"
#include "runtime/queue/queues.h"

namespace libacc {

// All the layers of one open device.
//
// Shutting a device down only closes this object. It lives until the last
// thread has let go of it, so a call that races with the shutdown is safe.
class DeviceRuntime {
 public:
  DeviceRuntime(DeviceId id, std::unique_ptr<Device> device,
                const Settings& settings)
      : device_(std::move(device)),
        shares_memory_(device_->shares_memory()),
        queues_(*device_),
        pool_(*device_, queues_, settings),
        copier_(*device_, queues_, pool_, settings),
        environment_({id, settings, *device_, queues_, pool_, copier_}),
        program_(environment_) {}
  ~DeviceRuntime() { queues_.Abandon(); }

  DeviceId id() const { return environment_.services().id; }
  // If so, data clauses do nothing.
  bool shares_memory() const { return shares_memory_; }

  Device& device() { return *device_; }
  Queues& queues() { return queues_; }
  Pool& pool() { return pool_; }
  Copier& copier() { return copier_; }
  DataEnvironment& environment() { return environment_; }
  Program& program() { return program_; }

  bool closed() const { return closed_.load(std::memory_order_relaxed); }
  void Close() { closed_ = true; }
  // True only for the first caller, who raises the shutdown's events.
  bool ClaimShutdown() { return !shutdown_claimed_.exchange(true); }

 private:
  const std::unique_ptr<Device> device_;
  const bool shares_memory_;
  std::atomic<bool> closed_ = false;
  std::atomic<bool> shutdown_claimed_ = false;
  Queues queues_;
  Pool pool_;
  Copier copier_;
  DataEnvironment environment_;
  Program program_;
};

}  // namespace libacc

#endif  // RUNTIME_PROCESS_DEVICE_RUNTIME_H_
