// Each cause of an error reaches a tool with its own code.

#include <acc_callback.h>
#include <accx.h>
#include <stdint.h>

#include "tests/stand_in/program.h"
#include "tests/support/children.h"

static char data[256];
static acc_error_t expected;
static size_t driver_code;

static void on_error(acc_callback_info* info, acc_event_info* event,
                     acc_api_info* api) {
  const acc_error_event_info* const error = &event->error_event;
  CHECK(info->event_type == acc_ev_error && error->event_type == acc_ev_error);
  CHECK(error->valid_bytes == sizeof *error && error->implicit == 1);
  CHECK(driver_code == 0 || error->runtime_info == driver_code);
  CHECK(strstr(info->src_file, "error_events.c") && info->line_no > 0);
  CHECK(strstr(error->error_message, "error_events.c") != NULL);
  printf("%s code on type %d in construct %d\n",
         error->error_code == expected ? "right" : "wrong", info->device_type,
         error->parent_construct);
}

// The error may come in the program's first call.
void acc_register_library(acc_prof_reg add, acc_prof_reg remove,
                          acc_prof_lookup_func lookup) {
  add(acc_ev_error, on_error, acc_reg);
}

// The last statement keeps the compiler from making the call a jump.
#define MISTAKE(name, code, ...) \
  static void name(void) {       \
    expected = acc_error_##code; \
    __VA_ARGS__;                 \
    puts("there was no error");  \
  }

static void fail_in_the_driver(const char* function, int code) {
  driver_code = code;
  STAND_IN(inject)((struct StandInFault){function, 1, 0, code});
}
enum { kContained = 226, kIllegalAddress = 700, kUnknown = 999 };

static void queue_a_kernel(void) {
#pragma acc serial copy(data) async(1)
  data[0] = 1;
}

static void be_strict(void) { setenv("LIBACC_STRICT", "1", 1); }

static void unmap_while_held(void) {
#pragma acc data present(data)
  acc_unmap_data(data);
}

void GOACC_parallel_keyed(int flags, void (*kernel)(void*), size_t count,
                          void** addresses, size_t* sizes,
                          unsigned short* kinds, ...);

static void launch_host_code(void) {
  GOACC_parallel_keyed(-1, free, 0, NULL, NULL, NULL, 0);
  puts("it ran");
}

static void enter_every_other_byte(void) {
  const accx_dimension even = {8, 2};
  const accx_clause clause = {accx_copyin, 0, data, 1, 1, &even};
  accx_enter_data(&(accx_directive){&clause, 1, acc_async_sync});
}

MISTAKE(absent, not_present, _Pragma("acc update self(data)"))
MISTAKE(overlap, partly_present, acc_copyin(data, 8), acc_copyin(data, 16))
MISTAKE(mapped_twice, present, acc_copyin(data, 8),
        acc_map_data(data, acc_malloc(8), 8))
MISTAKE(no_room, out_of_memory, acc_create(data, (size_t)1 << 60))
MISTAKE(bad_queue, invalid_async, acc_wait(-9))
MISTAKE(bad_queue_for_another_device, invalid_async,
        acc_wait_all_device_async(-9, 1))
MISTAKE(null_copy, invalid_null_pointer, acc_memcpy_to_device(NULL, data, 8))
MISTAKE(null_map, invalid_null_pointer, acc_map_data(data, NULL, 8))
MISTAKE(null_unmap, invalid_null_pointer, acc_unmap_data(NULL))
MISTAKE(null_list, invalid_null_pointer, acc_wait_any(1, NULL))
MISTAKE(null_directive, invalid_null_pointer, accx_enter_data(NULL))
MISTAKE(null_section, invalid_null_pointer, accx_update_self(NULL, 1))
MISTAKE(null_section_to_copy, invalid_null_pointer,
        accx_memcpy_device(NULL, NULL, 1))
MISTAKE(negative_size, invalid_data_section, acc_copyin(data, (size_t)-8))
MISTAKE(overrun, invalid_argument,
        acc_memcpy_to_device(acc_malloc(8), data, 64))
MISTAKE(mapped_overrun, invalid_argument, acc_map_data(data, acc_malloc(8), 64))
MISTAKE(free_of_a_copy, invalid_argument, acc_free(acc_copyin(data, 8)))
MISTAKE(no_type, device_type_unavailable, acc_init((acc_device_t)99))
MISTAKE(no_number, device_unavailable, acc_init_device(5, acc_device_nvidia))
MISTAKE(no_radeon, device_type_unavailable, acc_init(acc_device_radeon))
MISTAKE(no_gpu, device_type_unavailable, fail_in_the_driver("cuInit", kUnknown),
        acc_init(acc_device_nvidia))
MISTAKE(no_context, device_init,
        fail_in_the_driver("cuDevicePrimaryCtxRetain", kUnknown), acc_malloc(8))
MISTAKE(failed_shutdown, device_shutdown, queue_a_kernel(),
        fail_in_the_driver(NULL, kUnknown), acc_shutdown(acc_device_nvidia))
MISTAKE(fault, execution, queue_a_kernel(),
        fail_in_the_driver(NULL, kIllegalAddress), acc_wait(1))
MISTAKE(driver_failure, system, queue_a_kernel(),
        fail_in_the_driver(NULL, kUnknown), acc_wait(1))
MISTAKE(contained_fault, execution, queue_a_kernel(),
        fail_in_the_driver(NULL, kContained), acc_wait(1))
MISTAKE(unmap_in_a_region, present, acc_map_data(data, acc_malloc(256), 256),
        unmap_while_held())
MISTAKE(no_gpu_code, wrong_device_type, launch_host_code())
MISTAKE(gaps, invalid_data_section, enter_every_other_byte())
MISTAKE(null_between_devices, invalid_null_pointer,
        acc_memcpy_d2d(NULL, data, 8, 0, 0))
MISTAKE(null_data, invalid_null_pointer, be_strict(), acc_copyin(NULL, 8))
MISTAKE(null_update, invalid_null_pointer, be_strict(),
        acc_update_self(NULL, 8))
MISTAKE(null_attach, invalid_null_pointer, be_strict(), acc_attach(NULL))
MISTAKE(empty_map, invalid_argument, be_strict(),
        acc_map_data(data, acc_malloc(8), 0))
MISTAKE(absent_delete, not_present, be_strict(), acc_delete(data, 8))
MISTAKE(unopened_region, other, accx_data_end())

#define RAISES(name) REFUSED(name, "\nright code")

int main(void) {
  return check_each((struct Expectation[]){
      REFUSED(absent, "\nright code on type 5 in construct 12"),
      REFUSED(no_type, "\nright code on type 0 in construct 15"),
      RAISES(overlap),
      RAISES(mapped_twice),
      RAISES(no_room),
      RAISES(bad_queue),
      RAISES(bad_queue_for_another_device),
      RAISES(null_copy),
      RAISES(null_map),
      RAISES(null_unmap),
      RAISES(null_list),
      RAISES(null_directive),
      RAISES(null_section),
      RAISES(null_section_to_copy),
      RAISES(negative_size),
      RAISES(overrun),
      RAISES(mapped_overrun),
      RAISES(free_of_a_copy),
      RAISES(no_number),
      RAISES(no_radeon),
      RAISES(no_gpu),
      RAISES(no_context),
      RAISES(failed_shutdown),
      RAISES(fault),
      RAISES(driver_failure),
      RAISES(contained_fault),
      RAISES(unmap_in_a_region),
      RAISES(no_gpu_code),
      RAISES(gaps),
      RAISES(null_between_devices),
      RAISES(null_data),
      RAISES(null_update),
      RAISES(null_attach),
      RAISES(empty_map),
      RAISES(absent_delete),
      RAISES(unopened_region),
      {0}});
}
