#ifndef RUNTIME_TRACE_NVTX_H_
#define RUNTIME_TRACE_NVTX_H_

#include "runtime/trace/observer.h"

namespace libacc {

// Marks an NVTX range for each directive, named by its line, and for each
// operation within it. Without a tool that listens, NVTX does nothing.
class NvtxRanges : public Observer {
 public:
  void OnEvent(const Event& event) override;
};

}  // namespace libacc

#endif  // RUNTIME_TRACE_NVTX_H_
