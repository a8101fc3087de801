/* The kernels of the test programs, with the clauses as GCC compiles them. */

#ifndef TESTS_MODEL_KERNELS_H_
#define TESTS_MODEL_KERNELS_H_

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a kernel writes at `index`, having read `byte`. */
#define MIX_BYTE(byte, index, salt)                         \
  ((unsigned char)((byte)*5U + (salt) + (unsigned)(index) + \
                   ((unsigned)(index) >> 8)))

/* A clause names `data[0:size]`; the kernel touches it from `first` on. */
struct Operand {
  unsigned char* data;
  size_t size;
  ptrdiff_t first;
};

struct Launch {
  struct Operand to, from;
  size_t count; /* The bytes touched. */
  unsigned salt;
  int queue;
  /* For Follow*: where in `to` the first pointer lies, and where in its target
     the second, or -1. Then `to.first` counts from the last pointer. */
  ptrdiff_t first_pointer, second_pointer;
};

/* Mix `from` into `to`. The names give the clauses on each. */
void MixPresentPresent(const struct Launch* launch);
void MixCopyCopy(const struct Launch* launch);
void MixCopyoutCopyin(const struct Launch* launch);
void MixCopyoutPresent(const struct Launch* launch);
void MixPresentCopyin(const struct Launch* launch);
void MixNoClauses(const struct Launch* launch);
void MixDevicePointers(const struct Launch* launch);
/* Mixes `to` in place, under a single `copy`. */
void MixCopy(const struct Launch* launch);

/* Mix in place what the pointers in `to` lead to. */
void FollowPresent(const struct Launch* launch);
void FollowCopy(const struct Launch* launch);
void FollowCopyin(const struct Launch* launch);
/* The same under `copy(s->pointer[first:count])`, where `to` is the struct,
   which no clause names. Unless `from.first` is negative, it reads the struct's
   bytes from there on instead. */
void FollowSection(const struct Launch* launch);

/* Add the bytes of `from` to the salt, in a scalar that is copied in and out:
   by a reduction on `present` data, and by `kernels` on `copyin` data. */
size_t SumPresent(const struct Launch* launch);
size_t SumCopyin(const struct Launch* launch);

/* The device's address of present data, which a kernel returns as a number. */
void* AddressOf(unsigned char* data, size_t size);

#ifdef __cplusplus
}
#endif

#endif /* TESTS_MODEL_KERNELS_H_ */
