// Deep copy in C++: each object puts itself and what it owns on the device, so
// a kernel can follow the pointers from the top.
//
// acc-g++ -O2 -g deep_copy.cpp -o deep_copy && ./deep_copy

#include <openacc.h>

#include <cstdio>
#include <vector>

// Pointer members must be plain for a kernel to follow them; the vector beside
// them owns the host's memory.
struct Polyline {
  explicit Polyline(int size)
      : storage(size), points(storage.data()), size(size) {}
  Polyline(const Polyline&) = delete;
  Polyline(Polyline&&) = default;

  // `*this` must be present already.
  void EnterDevice() {
    acc_copyin(points, size * sizeof *points);
    acc_attach(reinterpret_cast<void**>(&points));
  }

  void ExitDevice() {
    acc_detach(reinterpret_cast<void**>(&points));
    acc_copyout(points, size * sizeof *points);
  }

  std::vector<double> storage;
  double* points;
  int size;
};

// Keeps the lines on the device for as long as it lives.
class DeviceCopy {
 public:
  explicit DeviceCopy(std::vector<Polyline>& lines) : lines_(lines) {
    acc_copyin(lines_.data(), lines_.size() * sizeof(Polyline));
    for (Polyline& line : lines_) line.EnterDevice();
  }
  DeviceCopy(const DeviceCopy&) = delete;
  ~DeviceCopy() {
    for (Polyline& line : lines_) line.ExitDevice();
    acc_delete(lines_.data(), lines_.size() * sizeof(Polyline));
  }

 private:
  std::vector<Polyline>& lines_;
};

static void Shift(Polyline* lines, int count) {
#pragma acc parallel loop gang present(lines[0:count])
  for (int k = 0; k < count; ++k) {
#pragma acc loop vector
    for (int i = 0; i < lines[k].size; ++i) lines[k].points[i] += k + i;
  }
}

int main() {
  constexpr int kCount = 100;
  std::vector<Polyline> lines;
  lines.reserve(kCount);
  for (int k = 0; k < kCount; ++k) lines.emplace_back(1 + k % 17);
  {
    DeviceCopy on_device(lines);
    Shift(lines.data(), kCount);
    Shift(lines.data(), kCount);
  }
  for (int k = 0; k < kCount; ++k) {
    for (int i = 0; i < lines[k].size; ++i) {
      if (lines[k].points[i] != 2 * (k + i)) return 1;
    }
  }
  std::printf("%d lines came back shifted\n", kCount);
}
