#include "runtime/trace/nvtx.h"

#include "nvtx3/nvToolsExt.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

constinit thread_local int depth = 0;

}  // namespace

void NvtxRanges::OnEvent(const Event& event) {
  if (event.phase == Phase::kBegin) {
    nvtxRangePushA(depth++ == 0 ? Describe(CallScope::Current()).c_str()
                                : Name(event.kind));
  } else if (event.phase == Phase::kEnd && depth > 0) {
    --depth;
    nvtxRangePop();
  }
}

}  // namespace libacc
