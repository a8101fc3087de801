// Objects that own device data, at once and queued.

#include <array>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "tests/rules/cases.h"

namespace {

template <typename T>
class Field {
 public:
  Field(int count, int q)
      : count_(count), data_(count ? new T[count]() : nullptr), q_(q) {
    Enter();
  }
  Field(Field&& other) noexcept
      : count_(other.count_), data_(other.data_), q_(other.q_) {
    acc_detach(reinterpret_cast<void**>(&other.data_));
    other.count_ = 0;
    other.data_ = nullptr;
#pragma acc enter data copyin(this[0 : 1]) async(q_)
#pragma acc enter data attach(data_) async(q_)
    acc_wait(q_);
  }
  ~Field() {
#pragma acc exit data delete (data_[0 : count_]) async(q_)
#pragma acc exit data delete (this[0 : 1]) async(q_)
    acc_wait(q_);
    delete[] data_;
  }
  void Swap(Field& other) {
    std::swap(data_, other.data_);
    acc_attach_async(reinterpret_cast<void**>(&data_), q_);
    acc_attach_async(reinterpret_cast<void**>(&other.data_), q_);
  }
  void Add(T by) {
#pragma acc parallel loop present(this[0 : 1]) async(q_)
    for (int i = 0; i < count_; ++i) data_[i] += by;
  }
  T Last() {
#pragma acc update self(this[0 : 1], data_[0 : count_]) async(q_)
    acc_wait(q_);
    return data_[count_ - 1];
  }
  T& operator[](int i) const { return data_[i]; }

 private:
  void Enter() {
#pragma acc enter data copyin(this[0 : 1]) async(q_)
#pragma acc enter data copyin(data_[0 : count_]) async(q_)
  }
  int count_;
  T* data_;
  int q_;
};

ON_BOTH(owners_move_as_their_vector_grows) {
  std::vector<Field<int>> fields;
  for (int k = 0; k < 5; ++k) {
    acc_wait(q);
    fields.emplace_back(k * N, q);
    for (auto& field : fields) field.Add(1);
  }
  CHECK(fields[1].Last() == 4 && fields[4].Last() == 1);
}

ON_BOTH(owners_swap) {
  Field<double> now(N, q), next(N, q);
  acc_wait(q);
  for (int k = 0; k < 3; ++k) {
    now.Add(1);
    now.Swap(next);
  }
  CHECK(now.Last() == 1 && next.Last() == 2);
}

OUT_OF_LINE void Scale(Field<int>& to, const Field<int>& from, const int& by,
                       int q) {
#pragma acc parallel loop async(q)
  for (int i = 0; i < N; ++i) to[i] = from[i] * by;
}

OUT_OF_LINE void ScalePresent(Field<int>& to, const Field<int>& from, int q) {
#pragma acc parallel loop present(to, from) async(q)
  for (int i = 0; i < N; ++i) to[i] += from[i];
}

OUT_OF_LINE void ScaleDefault(Field<int>& to, const Field<int>& from, int q) {
#pragma acc parallel loop default(present) async(q)
  for (int i = 0; i < N; ++i) to[i] += from[i];
}

ON_BOTH(owners_by_reference) {
  Field<int> a(N, q), b(N, q);
  b.Add(2);
  int by = 3;
  Scale(a, b, by, q);
  by = -1;
  scribble_on_stack();
  ScalePresent(a, b, q);
  ScaleDefault(a, b, q);
  CHECK(a.Last() == 10);
}

struct Base {
  virtual ~Base() = default;
  int count = N;
  int* data = case_array(0);
};
struct Other {
  int step = 2;
};
struct Derived : Other, Base {
  void Add(int q) {
    int* d = data;
#pragma acc parallel loop copy(d[0 : count]) copyin(this[0 : 1]) async(q)
    for (int i = 0; i < count; ++i) d[i] += step;
  }
};

ON_BOTH(inherited_members) {
  auto object = std::make_unique<Derived>();
  object->Add(q);
  acc_wait(q);
  CHECK(counts_from(2, object->data, N));
}

struct Grid {
  std::vector<int> values = std::vector<int>(N, 1);
  std::array<int, 2> weights = {2, 3};
  void Add(int q) {
    int* v = values.data();
#pragma acc parallel loop copy(v[0 : N]) copyin(this[0 : 1]) async(q)
    for (int i = 0; i < N; ++i) v[i] += weights[1];
  }
};

ON_BOTH(vector_member_through_its_data) {
  Grid grid;
  grid.Add(q);
  acc_wait(q);
  CHECK(grid.values[N - 1] == 4);
}

ON_BOTH(vector_is_attached_by_routine) {
  std::vector<int> v(N, 1);
  acc_copyin_async(&v, sizeof(std::vector<int>), q);
  acc_copyin_async(v.data(), BYTES, q);
  acc_attach_async(reinterpret_cast<void**>(&v), q);
#pragma acc parallel loop present(v) async(q)
  for (int i = 0; i < N; ++i) v[i] += i;
  acc_copyout_async(v.data(), BYTES, q);
  acc_copyout_async(&v, sizeof(std::vector<int>), q);
  acc_wait(q);
  CHECK(counts_from(1, v.data(), N) && v.size() == N);
}

ON_BOTH(kernel_inside_a_lambda) {
  int* v = case_array(0);
  const int by = 1;
  auto by_value = [=] {
    int* p = v;
#pragma acc parallel loop async(q)
    for (int i = 0; i < N; ++i) p[i] += by;
  };
  auto by_reference = [&] {
#pragma acc parallel loop async(q)
    for (int i = 0; i < N; ++i) v[i] += by;
  };
  acc_copyin_async(v, BYTES, q);
  by_value();
  by_reference();
  acc_copyout_async(v, BYTES, q);
  acc_wait(q);
  CHECK(counts_from(2, v, N));
}

struct Mesh {
  int count = N;
  int* data = case_array(0);
  void Enter(int q) {
#pragma acc enter data copyin(data[0 : count]) async(q)
  }
  void Add(int q) {
#pragma acc parallel loop async(q)
    for (int i = 0; i < count; ++i) data[i] += 1;
  }
  void Exit(int q) {
#pragma acc exit data copyout(data[0 : count]) async(q)
  }
};

ON_BOTH(this_is_entered_late) {
  Mesh mesh;
  mesh.Enter(q);
  acc_copyin_async(&mesh, sizeof mesh, q);
  mesh.Add(q);
  acc_copyout_async(&mesh, sizeof mesh, q);
  acc_wait(q);
  mesh.Exit(q);
  acc_wait(q);
  CHECK(counts_from(1, mesh.data, N));
}

ON_BOTH(each_step_is_a_fresh_threads_first_call) {
  Mesh mesh;
  acc_copyin(&mesh, sizeof mesh);
  std::thread([&] { mesh.Enter(q); }).join();
  std::thread([&] { mesh.Add(q); }).join();
  std::thread([&] { acc_wait_all(); }).join();
  std::thread([&] { mesh.Exit(q); }).join();
  std::thread([&] {
    while (!acc_async_test_all()) {
    }
  }).join();
  acc_delete(&mesh, sizeof mesh);
  CHECK(counts_from(1, mesh.data, N));
}

struct Coefficients {
  int c[600];
};

OUT_OF_LINE void Launch(int* out, int k, const Coefficients& c,
                        std::array<int, 2> pair) {
#pragma acc serial present(out[0 : N]) firstprivate(c, pair) async(1)
  out[k] = c.c[599] + pair[1];
}

CASE(firstprivate_objects_have_their_values_at_the_launch) {
  int out[N];
#pragma acc data copyout(out)
  {
    for (int k = 0; k < N; ++k) {
      Coefficients c;
      c.c[599] = k;
      Launch(out, k, c, {0, 5});
      scribble_on_stack();
    }
    acc_wait(1);
  }
  CHECK(counts_from(5, out, N));
}

}  // namespace
