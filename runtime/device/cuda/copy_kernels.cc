#include "runtime/device/cuda/copy_kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "runtime/base/status.h"

namespace libacc {

// The text of copy_kernels.ptx; see BUILD.
extern const char kCopyKernelsPtx[];

namespace {

constexpr size_t kWidestUnit = 16;
constexpr size_t kThreadsPerBlock = 256;
constexpr size_t kBlocksPerMultiprocessor = 32;
constexpr size_t kThreadsPerPiece = 32;

// The row, as a dimension of units, and then the copy's own dimensions.
using Levels = std::array<KernelCopy::Dimension, KernelCopy::kMaxRank + 1>;
static_assert(sizeof(Levels) == 384 && sizeof(Piece) == 24,
              "copy_kernels.ptx spells out these layouts");

size_t UnitOf(const KernelCopy& copy) {
  uint64_t bits = kWidestUnit | copy.to.value() | copy.from.value();
  bits |= copy.row_bytes;
  for (int i = 0; i < copy.rank; ++i) {
    bits |= copy.dimensions[i].to_stride | copy.dimensions[i].from_stride;
  }
  return size_t{1} << std::countr_zero(bits);
}

}  // namespace

CopyKernels::~CopyKernels() {
  if (module_ != nullptr && context_.MakeCurrent().ok()) {
    context_.driver().cuModuleUnload(module_);
  }
}

absl::Status CopyKernels::Copy(CUstream stream, const KernelCopy& copy) {
  uint64_t unit = UnitOf(copy);
  uint64_t units = copy.row_bytes / unit;
  const auto stride = static_cast<ptrdiff_t>(unit);
  Levels levels = {{{units, stride, stride}}};
  size_t level_count = units > 1 ? 1 : 0;  // Each level costs a division.
  for (int i = 0; i < copy.rank; ++i) {
    levels[level_count++] = copy.dimensions[i];
    units *= copy.dimensions[i].count;
  }
  if (units == 0) return absl::OkStatus();

  RETURN_IF_ERROR(Load());
  const size_t blocks = std::min(
      DivideUp(units, kThreadsPerBlock),
      context_.attributes().multiprocessors * kBlocksPerMultiprocessor);
  uint64_t to = copy.to.value();
  uint64_t from = copy.from.value();
  void* parameters[] = {&to, &from, &unit, &units, &levels};
  return CUDA_CALL(context_.driver(), cuLaunchKernel, copy_strided_, blocks, 1,
                   1, kThreadsPerBlock, 1, 1, 0, stream, parameters, nullptr);
}

absl::Status CopyKernels::CopyPieces(CUstream stream, DeviceAddress pieces,
                                     size_t count) {
  if (count == 0) return absl::OkStatus();
  RETURN_IF_ERROR(Load());
  constexpr size_t kPiecesPerBlock = kThreadsPerBlock / kThreadsPerPiece;
  uint64_t table = pieces.value();
  void* parameters[] = {&table, &count};
  return CUDA_CALL(context_.driver(), cuLaunchKernel, copy_pieces_,
                   DivideUp(count, kPiecesPerBlock), 1, 1, kThreadsPerPiece,
                   kPiecesPerBlock, 1, 0, stream, parameters, nullptr);
}

absl::Status CopyKernels::Load() {
  RETURN_IF_ERROR(context_.MakeCurrent());
  if (loaded_) return absl::OkStatus();

  const std::lock_guard lock(mutex_);
  if (loaded_) return absl::OkStatus();
  const Driver& driver = context_.driver();
  if (module_ == nullptr) {
    RETURN_IF_ERROR(
        CUDA_CALL(driver, cuModuleLoadData, &module_, kCopyKernelsPtx));
  }
  RETURN_IF_ERROR(CUDA_CALL(driver, cuModuleGetFunction, &copy_strided_,
                            module_, "libacc_copy_strided"));
  RETURN_IF_ERROR(CUDA_CALL(driver, cuModuleGetFunction, &copy_pieces_, module_,
                            "libacc_copy_pieces"));
  loaded_ = true;
  return absl::OkStatus();
}

}  // namespace libacc
