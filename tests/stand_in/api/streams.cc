// Streams, events, and host functions.

#include <cuda.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>

#include "tests/stand_in/api/driver.h"

namespace libacc::stand_in {
namespace {

template <typename Body>
CUresult OnStream(std::string_view name, CUstream handle, Body body) {
  return InContext(name, [&](Driver& driver) {
    const std::shared_ptr<Stream> stream = driver.FindStream(handle);
    return stream == nullptr ? CUDA_ERROR_INVALID_HANDLE : body(driver, stream);
  });
}

template <typename Body>
CUresult OnEvent(std::string_view name, CUevent handle, Body body) {
  return InContext(name, [&](Driver& driver) {
    const std::shared_ptr<Event> event = driver.events.Find(handle);
    return event == nullptr ? CUDA_ERROR_INVALID_HANDLE : body(driver, *event);
  });
}

// What a wait or a query covers: for the default stream, blocking ones too.
Milestone Horizon(Driver& driver, const std::shared_ptr<Stream>& stream) {
  return stream->kind == Stream::Kind::kDefault
             ? driver.scheduler.Submit(stream, {})
             : End(stream);
}

}  // namespace

extern "C" {

CUresult cuStreamCreate(CUstream* handle, unsigned flags) {
  return InContext(__func__, [&](Driver& driver) {
    if (handle == nullptr || flags > CU_STREAM_NON_BLOCKING) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    const Stream::Kind kind = flags == CU_STREAM_NON_BLOCKING
                                  ? Stream::Kind::kNonBlocking
                                  : Stream::Kind::kBlocking;
    return Give(handle, driver.streams.Add(std::make_shared<Stream>(Stream{
                            .context = &Driver::Current(), .kind = kind})));
  });
}

// The stream's work stays queued.
CUresult cuStreamDestroy(CUstream handle) {
  return InContext(
      __func__, [&](Driver& driver) { return driver.streams.Remove(handle); });
}

// No stream can be made to capture.
CUresult cuStreamIsCapturing(CUstream handle, CUstreamCaptureStatus* status) {
  return OnStream(__func__, handle, [&](Driver&, const auto&) {
    return Give(status, CU_STREAM_CAPTURE_STATUS_NONE);
  });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  static thread_local CUstreamCaptureMode own = CU_STREAM_CAPTURE_MODE_GLOBAL;
  return Enter(__func__, Needs::kInit, [&](Driver&) {
    if (mode == nullptr) return CUDA_ERROR_INVALID_VALUE;
    std::swap(*mode, own);
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamSynchronize(CUstream handle) {
  return OnStream(__func__, handle, [](Driver& driver, const auto& stream) {
    return driver.scheduler.Wait(Horizon(driver, stream));
  });
}

CUresult cuStreamQuery(CUstream handle) {
  return OnStream(__func__, handle, [](Driver& driver, const auto& stream) {
    return driver.scheduler.Poll(Horizon(driver, stream),
                                 driver.settings.polls_per_step);
  });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent handle, unsigned flags) {
  return OnEvent(__func__, handle, [&](Driver& driver, const Event& event) {
    if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
    Operation wait;
    if (event.recorded) wait.after = {*event.recorded};
    return driver.Submit(stream, wait);
  });
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address,
                              cuuint32_t value, unsigned /*flags*/) {
  return InContext(__func__, [&](Driver& driver) {
    const auto target = [&driver, address]() -> cuuint32_t* {
      Allocation* allocation = driver.memory.Find(address);
      if (allocation == nullptr || address % sizeof(cuuint32_t) != 0 ||
          !allocation->Contains(address, sizeof(cuuint32_t))) {
        return nullptr;
      }
      return reinterpret_cast<cuuint32_t*>(
          allocation->Bytes(address, sizeof(cuuint32_t)));
    };
    if (target() == nullptr) return CUDA_ERROR_INVALID_VALUE;
    return driver.Submit(stream, {.run = [=] {
                           cuuint32_t* const cell = target();
                           if (cell == nullptr)
                             return CUDA_ERROR_ILLEGAL_ADDRESS;
                           std::atomic_ref(*cell).store(value);
                           return CUDA_SUCCESS;
                         }});
  });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return InContext(__func__, [&](Driver& driver) {
    if (function == nullptr) return CUDA_ERROR_INVALID_VALUE;
    return driver.Submit(stream, {.call_host = [=](CUresult state) {
                           if (state == CUDA_SUCCESS) function(data);
                         }});
  });
}

// Unlike a host function, a callback runs after an error too.
CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback,
                             void* data, unsigned flags) {
  return InContext(__func__, [&](Driver& driver) {
    if (callback == nullptr || flags != 0) return CUDA_ERROR_INVALID_VALUE;
    return driver.Submit(stream, {.call_host = [=](CUresult state) {
                           callback(stream, state, data);
                         }});
  });
}

CUresult cuEventCreate(CUevent* handle, unsigned flags) {
  return InContext(__func__, [&](Driver& driver) {
    if (handle == nullptr) return CUDA_ERROR_INVALID_VALUE;
    return Give(handle, driver.events.Add(std::make_shared<Event>(Event{
                            .context = &Driver::Current(), .flags = flags})));
  });
}

CUresult cuEventDestroy(CUevent handle) {
  return InContext(
      __func__, [&](Driver& driver) { return driver.events.Remove(handle); });
}

CUresult cuEventRecord(CUevent handle, CUstream stream_handle) {
  return OnEvent(__func__, handle, [&](Driver& driver, Event& event) {
    const std::shared_ptr<Stream> stream = driver.FindStream(stream_handle);
    if (stream == nullptr || stream->context != event.context) {
      return CUDA_ERROR_INVALID_HANDLE;
    }
    event.recorded = driver.scheduler.Submit(stream, {});
    return CUDA_SUCCESS;
  });
}

// Here and below the milestone is copied, since another thread may record the
// event again during the wait.
CUresult cuEventSynchronize(CUevent handle) {
  return OnEvent(__func__, handle, [](Driver& driver, const Event& event) {
    return event.recorded ? driver.scheduler.Wait(Milestone(*event.recorded))
                          : CUDA_SUCCESS;
  });
}

CUresult cuEventQuery(CUevent handle) {
  return OnEvent(__func__, handle, [](Driver& driver, const Event& event) {
    return event.recorded
               ? driver.scheduler.Poll(Milestone(*event.recorded),
                                       driver.settings.polls_per_step)
               : CUDA_SUCCESS;
  });
}

// Time on this device is a count: each operation takes a microsecond.
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float* milliseconds, CUevent first, CUevent last) {
  return InContext(__func__, [&](Driver& driver) {
    double microseconds = 0;
    for (const CUevent handle : {first, last}) {
      const std::shared_ptr<Event> event = driver.events.Find(handle);
      if (event == nullptr || !event->recorded ||
          (event->flags & CU_EVENT_DISABLE_TIMING) != 0) {
        return CUDA_ERROR_INVALID_HANDLE;
      }
      const Milestone& milestone = *event->recorded;
      if (milestone.stream->completed < milestone.count) {
        return CUDA_ERROR_NOT_READY;
      }
      microseconds = static_cast<double>(milestone.count) - microseconds;
    }
    return Give(milliseconds, microseconds / 1000);
  });
}

}  // extern "C"
}  // namespace libacc::stand_in
