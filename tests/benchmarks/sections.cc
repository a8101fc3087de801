// Strided updates of malloc memory, beside the two ways that the CUDA driver
// offers: copying the whole span, and cuMemcpy2D. Prints "NAME MEDIAN UNIT".
// Each time runs until the bytes have arrived. Wrong bytes end the program.

#include <cuda.h>
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "include/accx.h"
#include "include/openacc.h"
#include "tests/support/check.h"

// cuda.h renames most functions to a versioned symbol, which is the one to
// find.
#define QUOTE(symbol) #symbol
#define DRIVER(function, ...)                                         \
  do {                                                                \
    static const auto call =                                          \
        reinterpret_cast<decltype(&function)>(Find(QUOTE(function))); \
    CHECK(call(__VA_ARGS__) == CUDA_SUCCESS);                         \
  } while (false)

namespace {

enum class Way { kDownload, kUpload };

// In doubles.
struct Rows {
  size_t count;
  size_t width;
  size_t pitch;

  size_t span_bytes() const {
    return ((count - 1) * pitch + width) * sizeof(double);
  }
};

constexpr Rows kShapes[] = {
    {2048, 1, 2048},   {65536, 1, 256},  {4194304, 1, 3},
    {256, 256, 65536}, {65536, 32, 256},
};

void* Find(const char* symbol) {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  CHECK(driver != nullptr);
  void* const function = dlsym(driver, symbol);
  CHECK(function != nullptr);
  return function;
}

double MedianMicroseconds(const std::function<void()>& work) {
  work();
  std::vector<double> times;
  for (double total = 0; times.size() < 5 || total < 20'000;) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::micro> time =
        std::chrono::steady_clock::now() - start;
    times.push_back(time.count());
    total += time.count();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

void CopySpan(Way way, const Rows& rows, double* host, CUdeviceptr device) {
  if (way == Way::kDownload) {
    DRIVER(cuMemcpyDtoH, host, device, rows.span_bytes());
  } else {
    DRIVER(cuMemcpyHtoD, device, host, rows.span_bytes());
    DRIVER(cuStreamSynchronize, nullptr);
  }
}

void Copy2D(Way way, const Rows& rows, double* host, CUdeviceptr device) {
  const bool up = way == Way::kUpload;
  const CUDA_MEMCPY2D copy = {
      .srcMemoryType = up ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
      .srcHost = host,
      .srcDevice = device,
      .srcPitch = rows.pitch * sizeof(double),
      .dstMemoryType = up ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
      .dstHost = host,
      .dstDevice = device,
      .dstPitch = rows.pitch * sizeof(double),
      .WidthInBytes = rows.width * sizeof(double),
      .Height = rows.count};
  DRIVER(cuMemcpy2D, &copy);
  if (up) DRIVER(cuStreamSynchronize, nullptr);
}

void Update(Way way, const Rows& rows, double* host) {
  const accx_section section = {
      .array = host,
      .element_size = sizeof(double),
      .rank = 2,
      .slices = {{.extent = rows.count, .count = rows.count},
                 {.extent = rows.pitch, .count = rows.width}}};
  if (way == Way::kDownload) {
    accx_update_self(&section, acc_async_sync);
  } else {
    accx_update_device(&section, acc_async_sync);
    acc_wait_all();
  }
}

// The source holds i at index i, and the destination -1 before the updates.
double TimeAndCheckUpdates(Way way, const Rows& rows,
                           std::vector<double>& array) {
  const size_t bytes = array.size() * sizeof(double);
  const auto fill = [&array](bool is_source) {
    for (size_t i = 0; i < array.size(); ++i) {
      array[i] = is_source ? static_cast<double>(i) : -1;
    }
  };
  fill(way == Way::kDownload);
  acc_copyin(array.data(), bytes);
  fill(way == Way::kUpload);

  const double time =
      MedianMicroseconds([&] { Update(way, rows, array.data()); });

  if (way == Way::kUpload) acc_update_self(array.data(), bytes);
  acc_delete(array.data(), bytes);
  for (size_t i = 0; i < array.size(); ++i) {
    const bool is_named = i % rows.pitch < rows.width;
    CHECK(array[i] == (is_named ? static_cast<double>(i) : -1));
  }
  return time;
}

// Returns how many times faster libacc is than the better of the two others.
double Compare(Way way, const Rows& rows) {
  std::vector<double> array(rows.count * rows.pitch);
  const double libacc = TimeAndCheckUpdates(way, rows, array);

  CUdeviceptr device = 0;
  DRIVER(cuMemAlloc, &device, array.size() * sizeof(double));
  const double span =
      MedianMicroseconds([&] { CopySpan(way, rows, array.data(), device); });
  const double copy_2d =
      MedianMicroseconds([&] { Copy2D(way, rows, array.data(), device); });
  DRIVER(cuMemFree, device);

  const std::string name = (way == Way::kUpload ? "up_" : "down_") +
                           std::to_string(rows.count) + "x" +
                           std::to_string(rows.width * sizeof(double));
  const double gain = std::min(span, copy_2d) / libacc;
  std::printf("%s/span %.1f us\n", name.c_str(), span);
  std::printf("%s/cuMemcpy2D %.1f us\n", name.c_str(), copy_2d);
  std::printf("%s/libacc %.1f us\n", name.c_str(), libacc);
  std::printf("%s/gain %.2f times\n", name.c_str(), gain);
  return gain;
}

}  // namespace

int main() {
  acc_init(acc_device_nvidia);
  DRIVER(cuCtxSetCurrent,
         static_cast<CUcontext>(acc_get_current_cuda_context()));

  double product = 1;
  int count = 0;
  for (const Way way : {Way::kDownload, Way::kUpload}) {
    for (const Rows& rows : kShapes) {
      product *= Compare(way, rows);
      ++count;
    }
  }
  std::printf("geometric_mean/gain %.2f times\n",
              std::pow(product, 1.0 / count));
}
