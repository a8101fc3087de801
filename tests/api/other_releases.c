// Entry points and map kinds that only GCC releases other than 12 emit, called
// as those are known to call them.

#include <openacc.h>
#include <stddef.h>

#include "tests/support/children.h"

typedef void Directive(int flags, size_t count, void** addresses, size_t* sizes,
                       unsigned short* kinds, int async, int wait_count, ...);
Directive GOACC_enter_data, GOACC_exit_data, GOACC_enter_exit_data;
void GOACC_init(int number, acc_device_t type);
void GOACC_shutdown(int number, acc_device_t type);
void GOACC_set_device(int number, acc_device_t type);
void GOACC_parallel(void);

enum {
  kTo = 1,
  kFrom = 2,
  kAttachZeroLength = 0x52,
  kUnorderedStruct = 0x5c,
};
enum { kOnDevice = -1, kNoNumber = -1 };

static int value = 5;

static void call(Directive* directive, void* address, size_t size,
                 unsigned short kind) {
  directive(kOnDevice, 1, &address, &size, &kind, acc_async_sync, 0);
}

static int is_present(void) { return acc_is_present(&value, sizeof value); }

// GCC 11.
static void one_entry_point_enters_and_exits(void) {
  call(GOACC_enter_exit_data, &value, sizeof value, kTo);
  CHECK(is_present());
  value = 0;
  call(GOACC_enter_exit_data, &value, sizeof value, kFrom);
  CHECK(!is_present() && value == 5);
}

// GCC 15, for copyin(cells[i + 1].key, cells[i].key).
static void members_come_in_any_order(void) {
  static struct { int key, other; } cells[2] = {{1}, {2}};
  GOACC_enter_data(kOnDevice, 3, (void*[]){cells, &cells[1].key, &cells[0].key},
                   (size_t[]){2, sizeof(int), sizeof(int)},
                   (unsigned short[]){kUnorderedStruct, kTo, kTo},
                   acc_async_sync, 0);
  for (int i = 0; i < 2; ++i) {
    cells[i].key = 0;
    call(GOACC_exit_data, &cells[i].key, sizeof(int), kFrom);
    CHECK(cells[i].key == i + 1 && !acc_is_present(&cells[i].key, sizeof(int)));
  }
}

static void an_empty_section_is_attached(void) {
  static int* pointer = &value;
  void* const target = acc_copyin(&value, sizeof value);
  void* const cell = acc_copyin(&pointer, sizeof pointer);
  call(GOACC_enter_data, &pointer, 0, kAttachZeroLength);
  void* attached = NULL;
  acc_memcpy_from_device(&attached, cell, sizeof attached);
  CHECK(attached == target);
}

// After GCC 16.
static void init_set_and_shutdown(void) {
  const acc_device_t type = acc_get_device_type();
  GOACC_init(1, acc_device_none);
  CHECK(acc_get_device_num(type) == 1);
  acc_copyin(&value, sizeof value);
  GOACC_set_device(0, type);
  CHECK(!is_present());
  acc_copyin(&value, sizeof value);
  GOACC_shutdown(1, acc_device_none);
  CHECK(is_present());
  GOACC_shutdown(kNoNumber, type);
  GOACC_init(kNoNumber, type);
  CHECK(!is_present());
  GOACC_set_device(kNoNumber, acc_device_host);
  CHECK(acc_get_device_type() == acc_device_host);
  GOACC_set_device(1, acc_device_default);
  CHECK(acc_get_device_type() == acc_device_host);
  CHECK(acc_get_device_num(type) == 1);
}

static void a_bare_shutdown_is_for_every_type(void) {
  const acc_device_t type = acc_get_device_type();
  acc_copyin(&value, sizeof value);
  acc_set_device_type(acc_device_host);
  GOACC_shutdown(kNoNumber, acc_device_none);
  acc_set_device_type(type);
  CHECK(!is_present());
}

int main(void) {
  return check_each(
      (struct Expectation[]){PASSES(one_entry_point_enters_and_exits),
                             PASSES(members_come_in_any_order),
                             PASSES(an_empty_section_is_attached),
                             PASSES(init_set_and_shutdown),
                             PASSES(a_bare_shutdown_is_for_every_type),
                             REFUSED(GOACC_parallel, "compiled by GCC 5"),
                             {0}});
}
