#include "tests/model/kernels.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

/* Each becomes a firstprivate scalar, which an async kernel outlives. */
#define UNPACK(launch)                               \
  unsigned char* to = (launch)->to.data;             \
  unsigned char* from = (launch)->from.data;         \
  const size_t to_size = (launch)->to.size;          \
  const size_t from_size = (launch)->from.size;      \
  const ptrdiff_t to_first = (launch)->to.first;     \
  const ptrdiff_t from_first = (launch)->from.first; \
  const size_t count = (launch)->count;              \
  const unsigned salt = (launch)->salt;              \
  const int queue = (launch)->queue

#define DEFINE_MIX(name, source, clauses)                           \
  void name(const struct Launch* launch) {                          \
    UNPACK(launch);                                                 \
    PRAGMA(acc parallel loop clauses async(queue))                  \
    for (size_t i = 0; i < count; ++i) {                            \
      to[to_first + i] = MIX_BYTE(source[from_first + i], i, salt); \
    }                                                               \
  }

#define DEFINE_FOLLOW(name, clause)                               \
  void name(const struct Launch* launch) {                        \
    UNPACK(launch);                                               \
    const ptrdiff_t first = launch->first_pointer;                \
    const ptrdiff_t second = launch->second_pointer;              \
    PRAGMA(acc parallel loop clause(to [0:to_size]) async(queue)) \
    for (size_t i = 0; i < count; ++i) {                          \
      unsigned char* data = *(unsigned char**)(to + first);       \
      if (second != -1) data = *(unsigned char**)(data + second); \
      data[to_first + i] = MIX_BYTE(data[to_first + i], i, salt); \
    }                                                             \
  }

/* clang-format off */
DEFINE_MIX(MixPresentPresent, from, present(to[0:to_size], from[0:from_size]))
DEFINE_MIX(MixCopyCopy, from, copy(to[0:to_size], from[0:from_size]))
DEFINE_MIX(MixCopyoutCopyin, from, copyout(to[0:to_size]) copyin(from[0:from_size]))
DEFINE_MIX(MixCopyoutPresent, from, present(from[0:from_size]) copyout(to[0:to_size]))
DEFINE_MIX(MixPresentCopyin, from, present(to[0:to_size]) copyin(from[0:from_size]))
DEFINE_MIX(MixNoClauses, from, )
DEFINE_MIX(MixDevicePointers, from, deviceptr(to, from))
DEFINE_MIX(MixCopy, to, copy(to[0:to_size]))

DEFINE_FOLLOW(FollowPresent, present)
DEFINE_FOLLOW(FollowCopy, copy)
DEFINE_FOLLOW(FollowCopyin, copyin)
/* clang-format on */

/* The start of each of the arena's structs. */
struct Struct {
  unsigned char before[8];
  unsigned char* pointer;
};

void FollowSection(const struct Launch* launch) {
  UNPACK(launch);
  struct Struct* s = (struct Struct*)to;
#pragma acc parallel loop copy(s->pointer[to_first:count]) async(queue)
  for (size_t i = 0; i < count; ++i) {
    unsigned char* byte = &s->pointer[to_first + i];
    *byte =
        MIX_BYTE(from_first < 0 ? *byte : s->before[from_first + i], i, salt);
  }
}

size_t SumPresent(const struct Launch* launch) {
  UNPACK(launch);
  size_t sum = salt;
#pragma acc parallel loop present(from[0:from_size]) reduction(+ : sum)
  for (size_t i = 0; i < count; ++i) sum += from[from_first + i];
  return sum;
}

size_t SumCopyin(const struct Launch* launch) {
  UNPACK(launch);
  size_t sum = salt;
#pragma acc kernels copyin(from[0:from_size])
  for (size_t i = 0; i < count; ++i) sum += from[from_first + i];
  return sum;
}

void* AddressOf(unsigned char* data, size_t size) {
  size_t address = 0;
#pragma acc serial present(data[0 : size]) copyout(address)
  address = (size_t)data;
  return (void*)address;
}
