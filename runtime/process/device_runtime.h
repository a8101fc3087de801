#ifndef RUNTIME_PROCESS_DEVICE_RUNTIME_H_
#define RUNTIME_PROCESS_DEVICE_RUNTIME_H_

#include <atomic>
#include <memory>
#include <optional>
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
// Shutting a device down closes this object. Its layers, and with them the
// device's memory, go when no call can be using them any more: see
// device_hold.h. What remains only tells that it is closed.
class DeviceRuntime : public std::enable_shared_from_this<DeviceRuntime> {
 public:
  // The layers last as long as the result and its copies. A pointer from
  // shared_from_this keeps only the rest.
  static std::shared_ptr<DeviceRuntime> Create(DeviceId id,
                                               std::unique_ptr<Device> device,
                                               const Settings& settings) {
    auto whole =
        std::make_shared<DeviceRuntime>(id, std::move(device), settings);
    return {whole.get(), [whole](DeviceRuntime*) { whole->layers_.reset(); }};
  }
  DeviceRuntime(DeviceId id, std::unique_ptr<Device> device,
                const Settings& settings)
      : id_(id),
        settings_(settings),
        shares_memory_(device->shares_memory()),
        layers_(std::in_place, id, std::move(device), settings) {}

  DeviceId id() const { return id_; }
  const Settings& settings() const { return settings_; }
  // If so, data clauses do nothing.
  bool shares_memory() const { return shares_memory_; }

  Device& device() { return *layers().device; }
  Queues& queues() { return layers().queues; }
  Pool& pool() { return layers().pool; }
  Copier& copier() { return layers().copier; }
  DataEnvironment& environment() { return layers().environment; }
  Program& program() { return layers().program; }

  bool closed() const { return closed_.load(std::memory_order_relaxed); }
  void Close() { closed_ = true; }
  // True only for the first caller, who raises the shutdown's events.
  bool ClaimShutdown() { return !shutdown_claimed_.exchange(true); }

 private:
  struct Layers {
    Layers(DeviceId id, std::unique_ptr<Device> opened,
           const Settings& settings)
        : device(std::move(opened)), queues(*device),
                 pool(*device, queues, settings),
                 copier(*device, queues, pool, settings),
                 environment({id, settings, *device, queues, pool, copier}),
                 program(environment) {}
    ~Layers() { queues.Abandon(); }

    const std::unique_ptr<Device> device;
    Queues queues;
    Pool pool;
    Copier copier;
    DataEnvironment environment;
    Program program;
  };

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the caller holds them.
  Layers& layers() { return *layers_; }

  const DeviceId id_;
  const Settings& settings_;
  const bool shares_memory_;
  std::atomic<bool> closed_ = false;
  std::atomic<bool> shutdown_claimed_ = false;
  std::optional<Layers> layers_;
};

}  // namespace libacc

#endif  // RUNTIME_PROCESS_DEVICE_RUNTIME_H_
