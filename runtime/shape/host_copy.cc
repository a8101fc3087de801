#include "runtime/shape/host_copy.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace libacc {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kShortestStreamedRow = 1024;
// The processor's own prefetcher stops at each page, so far-apart rows would
// take their cache and TLB misses one at a time.
constexpr ptrdiff_t kShortestPrefetchedStride = 128;
constexpr size_t kPrefetchedRows = 16;

#ifdef __x86_64__
// One core's copy rate is set by how many misses it has in flight.
constexpr size_t kPrefetchedBytes = 4096;

void StreamLines(HostAddress to, HostAddress from, size_t bytes) {
  for (size_t done = 0; done < bytes; done += kCacheLine) {
    __builtin_prefetch((from + done + kPrefetchedBytes).pointer(), 0, 2);
    auto* out = static_cast<__m128i*>((to + done).pointer());
    const auto* in = static_cast<const __m128i*>((from + done).pointer());
#pragma GCC unroll 4
    for (size_t i = 0; i < kCacheLine / sizeof(__m128i); ++i) {
      _mm_stream_si128(out + i, _mm_loadu_si128(in + i));
    }
  }
}

[[gnu::target("avx512f")]] void StreamLinesAvx512(HostAddress to,
                                                  HostAddress from,
                                                  size_t bytes) {
  for (size_t done = 0; done < bytes; done += kCacheLine) {
    __builtin_prefetch((from + done + kPrefetchedBytes).pointer(), 0, 2);
    _mm512_stream_si512(static_cast<__m512i*>((to + done).pointer()),
                        _mm512_loadu_si512((from + done).pointer()));
  }
}

void StreamRow(HostAddress to, HostAddress from, size_t bytes) {
  const size_t head = RoundUp(to.value(), kCacheLine) - to.value();
  const size_t lines = (bytes - head) / kCacheLine * kCacheLine;
  const size_t tail = head + lines;
  std::memcpy(to.pointer(), from.pointer(), head);
  if (__builtin_cpu_supports("avx512f")) {
    StreamLinesAvx512(to + head, from + head, lines);
  } else {
    StreamLines(to + head, from + head, lines);
  }
  std::memcpy((to + tail).pointer(), (from + tail).pointer(), bytes - tail);
}

// Streaming stores are not ordered by the release that ends a copy.
void FinishStreaming() { _mm_sfence(); }
#else
void StreamRow(HostAddress to, HostAddress from, size_t bytes) {
  std::memcpy(to.pointer(), from.pointer(), bytes);
}
void FinishStreaming() {}
#endif

using RowCopier = void (*)(HostAddress to, HostAddress from, size_t row_bytes,
                           Layout::Dimension rows);

// With a `kWidth` other than 0, the compiler makes each row a move or two.
template <size_t kWidth>
void CopyRows(HostAddress to, HostAddress from, size_t row_bytes,
              Layout::Dimension rows) {
  const size_t width = kWidth != 0 ? kWidth : row_bytes;
  const auto copy_row = [&] {
    std::memcpy(to.pointer(), from.pointer(), width);
    to = to + rows.to_stride;
    from = from + rows.from_stride;
  };

  size_t left = rows.count;
  if (std::max(rows.to_stride, std::abs(rows.from_stride)) >=
      kShortestPrefetchedStride) {
    const size_t prefetched_bytes = std::min(width, 4 * kCacheLine);
    for (; left > kPrefetchedRows; --left) {
      const HostAddress next_to = to + kPrefetchedRows * rows.to_stride;
      const HostAddress next_from = from + kPrefetchedRows * rows.from_stride;
      for (size_t i = 0; i < prefetched_bytes; i += kCacheLine) {
        __builtin_prefetch((next_to + i).pointer(), 1, 2);
        __builtin_prefetch((next_from + i).pointer(), 0, 2);
      }
      copy_row();
    }
  }
  for (; left > 0; --left) copy_row();
}

void StreamRows(HostAddress to, HostAddress from, size_t row_bytes,
                Layout::Dimension rows) {
  for (size_t i = 0; i < rows.count; ++i) {
    StreamRow(to + i * rows.to_stride, from + i * rows.from_stride, row_bytes);
  }
  FinishStreaming();
}

RowCopier ChooseRowCopier(size_t row_bytes, Stores stores) {
  switch (row_bytes) {
    case 1:
      return CopyRows<1>;
    case 2:
      return CopyRows<2>;
    case 4:
      return CopyRows<4>;
    case 8:
      return CopyRows<8>;
    case 12:
      return CopyRows<12>;
    case 16:
      return CopyRows<16>;
    case 24:
      return CopyRows<24>;
    case 32:
      return CopyRows<32>;
    default:
      return stores == Stores::kStreaming && row_bytes >= kShortestStreamedRow
                 ? StreamRows
                 : CopyRows<0>;
  }
}

}  // namespace

void CopyOnHost(HostAddress to, HostAddress from, const Layout& layout,
                Stores stores) {
  if (layout.row_bytes == 0) return;
  const RowCopier copy_rows = ChooseRowCopier(layout.row_bytes, stores);
  absl::Span<const Layout::Dimension> outer = layout.dimensions;
  Layout::Dimension rows = {.count = 1};
  if (!outer.empty()) {
    rows = outer.front();
    outer.remove_prefix(1);
  }
  ForEachOffset(outer, layout.to_offset, layout.from_offset,
                [&](ptrdiff_t to_offset, ptrdiff_t from_offset) {
                  copy_rows(to + to_offset, from + from_offset,
                            layout.row_bytes, rows);
                });
}

}  // namespace libacc
