// Values that no valid program passes to the acc_* and GOACC_* routines. Each
// gets one message and the exit status 1.

#include <limits.h>
#include <openacc.h>
#include <stdint.h>

#include "tests/support/children.h"

void GOACC_data_end(void);
void GOACC_data_start(int flags, size_t count, void** addresses, size_t* sizes,
                      unsigned short* kinds);
void GOACC_update(int flags, size_t count, void** addresses, size_t* sizes,
                  unsigned short* kinds, int async, int wait_count, ...);
void GOMP_offload_register_ver(unsigned version, const void* host_table,
                               int target_type, const void* target_table);

static char data[256];
static char* const kTop = (char*)(UINTPTR_MAX - 15);
static volatile int minus_nine = -9;

// ---- Ranges ----

static void negative_size(void) { acc_copyin(data, (size_t)-8); }
static void wrapping_create(void) { acc_create(kTop, 32); }
static void wrapping_update(void) { acc_update_self(kTop, 32); }
static void wrapping_delete(void) { acc_delete(kTop, 32); }
static void wrapping_map(void) { acc_map_data(data, kTop, 32); }
static void huge_create(void) { acc_create(data, (size_t)1 << 62); }

static void negative_section(void) {
#pragma acc enter data copyin(data[0 : minus_nine])
}

static void questions_get_a_no(void) {
  acc_copyin(data, sizeof data);
  CHECK(!acc_is_present(data, SIZE_MAX) && !acc_is_present(kTop, 32));
  CHECK(!acc_is_present(data + 8, SIZE_MAX - 3));
  CHECK(acc_deviceptr((void*)UINTPTR_MAX) == NULL);
  CHECK(acc_hostptr((void*)UINTPTR_MAX) == NULL);
  CHECK(acc_malloc(SIZE_MAX) == NULL && acc_malloc(SIZE_MAX - 600) == NULL);
  CHECK(acc_malloc(PTRDIFF_MAX) == NULL);
}

// ---- Queues and devices ----

static void negative_wait(void) { acc_wait(-9); }
static void negative_test(void) { acc_async_test(INT_MIN); }
static void negative_default(void) { acc_set_default_async(-9); }
static void negative_in_a_list(void) { acc_wait_any(2, (int[]){-9, 1}); }
static void negative_list(void) { acc_wait_any(-1, (int[]){1}); }

static void negative_async_clause(void) {
#pragma acc serial copy(data) async(minus_nine)
  data[0] = 1;
}

static void negative_wait_clause(void) {
#pragma acc enter data copyin(data) wait(minus_nine)
}

static void negative_gangs(void) {
#pragma acc parallel loop copy(data) num_gangs(minus_nine)
  for (size_t i = 0; i < sizeof data; ++i) data[i] = 1;
}

static void the_largest_queue_works(void) {
#pragma acc serial copy(data) async(INT_MAX)
  data[0] = 1;
  acc_wait(INT_MAX);
  CHECK(data[0] == 1);
}

static void huge_device(void) {
  acc_set_device_num(INT_MAX, acc_device_default);
}
static void negative_device(void) { acc_init_device(-9, acc_device_default); }
static void shutdown_of_no_device(void) {
  acc_shutdown_device(1, acc_device_default);
}
static void wait_on_no_device(void) { acc_wait_all_device(INT_MIN); }
static void copy_to_no_device(void) { acc_memcpy_d2d(data, data, 8, 3, 0); }
static void unknown_type(void) { acc_set_device_type((acc_device_t)99); }
static void absent_type(void) { acc_init(acc_device_radeon); }

static void setting_names_no_device(void) {
  setenv("ACC_DEVICE_NUM", "5", 1);
  acc_copyin(data, sizeof data);
}

// ---- Device memory ----

static char* freed_block(void) {
  char* const block = acc_malloc(64);
  acc_free(block);
  return block;
}

static void double_free(void) { acc_free(freed_block()); }
static void foreign_free(void) { acc_free(data); }
static void inner_free(void) { acc_free((char*)acc_malloc(64) + 8); }
static void free_of_a_copy(void) { acc_free(acc_copyin(data, sizeof data)); }
static void unmap_of_a_copy(void) {
  acc_copyin(data, sizeof data);
  acc_unmap_data(data);
}

static void free_while_mapped(void) {
  void* const block = acc_malloc(sizeof data);
  acc_map_data(data, block, sizeof data);
  acc_free(block);
}

static void free_after_shutdown(void) {
  void* const block = acc_malloc(64);
  acc_shutdown(acc_device_default);
  acc_free(block);
}

static void upload_overruns(void) {
  acc_memcpy_to_device(acc_malloc(64), data, 65);
}
static void download_overruns(void) {
  acc_memcpy_from_device(data, acc_copyin(data, 64), 65);
}
static void device_copy_overruns(void) {
  acc_memcpy_device(acc_malloc(128), acc_malloc(64), 128);
}
static void map_overruns(void) { acc_map_data(data, acc_malloc(64), 65); }
static void copy_of_negative_size(void) {
  acc_memcpy_to_device(acc_malloc(64), data, (size_t)-1);
}
static void copy_from_null(void) {
  acc_memcpy_to_device(acc_malloc(64), NULL, 8);
}
static void copy_to_freed_memory(void) {
  acc_memcpy_to_device(freed_block(), data, 8);
}
static void copy_to_host_memory(void) {
  acc_memcpy_to_device(data, data + 8, 8);
}
static void copy_from_host_memory(void) {
  acc_memcpy_from_device(data, data + 8, 8);
}
static void copy_of_absent_data(void) {
  acc_memcpy_d2d(data, data + 8, 8, 0, 0);
}

// ---- What a compiler passes ----

static void unbalanced_region_end(void) {
#pragma acc data copy(data)
  data[0] = 1;
  GOACC_data_end();
}

static void unknown_kind_in_data(void) {
  GOACC_data_start(-1, 1, (void*[]){data}, (size_t[]){8},
                   (unsigned short[]){0xee});
}

static void unknown_kind_in_update(void) {
  GOACC_update(-1, 1, (void*[]){data}, (size_t[]){8}, (unsigned short[]){0xee},
               acc_async_sync, 0);
}

static void unknown_image_version(void) {
  GOMP_offload_register_ver(0x90001, data, acc_device_nvidia, data);
}

int main(void) {
  return check_each((struct Expectation[]){
      REFUSED(negative_size, "negative size, -8 bytes"),
      REFUSED(negative_section, "values.c:*negative size, -9 bytes"),
      REFUSED(wrapping_create, "past the end of the address space"),
      REFUSED(wrapping_update, "past the end of the address space"),
      REFUSED(wrapping_delete, "past the end of the address space"),
      REFUSED(wrapping_map, "can't map"),
      REFUSED(huge_create, "out of memory*4611686018427387904"),
      PASSES(questions_get_a_no),
      REFUSED(negative_wait, "-9 is not a queue"),
      REFUSED(negative_test, "-2147483648 is not a queue"),
      REFUSED(negative_default, "-9 is not a queue"),
      REFUSED(negative_in_a_list, "-9 is not a queue"),
      REFUSED(negative_list, "a list of -1 queues"),
      REFUSED(negative_async_clause, "-9 is not a queue"),
      REFUSED(negative_wait_clause, "-9 is not a queue"),
      REFUSED(negative_gangs, "num_gangs is -9"),
      PASSES(the_largest_queue_works),
      REFUSED(huge_device, "there is no * device 2147483647"),
      REFUSED(negative_device, "there is no * device -9"),
      REFUSED(shutdown_of_no_device, "there is no * device 1"),
      REFUSED(wait_on_no_device, "there is no * device -2147483648"),
      REFUSED(copy_to_no_device, "there is no * device 3"),
      REFUSED(setting_names_no_device, "there is no * device 5"),
      REFUSED(unknown_type, "no device of the type 99"),
      REFUSED(absent_type, "no device of the type acc_device_radeon"),
      REFUSED(double_free, "was freed before*freed by acc_free at values.c"),
      REFUSED(foreign_free, "not a block from acc_malloc"),
      REFUSED(inner_free, "not a block from acc_malloc"),
      REFUSED(free_after_shutdown, "not a block from acc_malloc"),
      REFUSED(free_of_a_copy, "Use acc_delete"),
      REFUSED(free_while_mapped, "Use acc_unmap_data"),
      REFUSED(unmap_of_a_copy, "not an address that was given to acc_map_data"),
      REFUSED(upload_overruns, "overruns its block"),
      REFUSED(download_overruns, "overruns its block"),
      REFUSED(device_copy_overruns, "overruns its block"),
      REFUSED(map_overruns, "overruns its block"),
      REFUSED(copy_of_negative_size, "overflows"),
      REFUSED(copy_from_null, "not a valid host range"),
      REFUSED(copy_to_freed_memory, "it was freed"),
      REFUSED(copy_to_host_memory, "8 bytes from 0x"),
      REFUSED(copy_from_host_memory, "8 bytes from 0x"),
      REFUSED(copy_of_absent_data, "not present*destination"),
      REFUSED(unbalanced_region_end, "none is open"),
      REFUSED(unknown_kind_in_data, "unknown map kind 0xee"),
      REFUSED(unknown_kind_in_update, "unknown map kind 0xee"),
      REFUSED(unknown_image_version, "unknown image version 0x90001"),
      {0}});
}
