// Two devices and the host in one process, the error callback and the dump.

#include <accx.h>
#include <openacc.h>
#include <pthread.h>

#include "tests/stand_in/program.h"
#include "tests/support/children.h"

static int value;
static int other;

static void use(int number) { acc_set_device_num(number, acc_device_current); }

static int on_device(int* variable) {
  int result = 0;
  acc_memcpy_from_device(&result, acc_deviceptr(variable), sizeof result);
  return result;
}

// Device n holds 10 + n.
static void put_on_both(int* variable) {
  for (int number = 1; number >= 0; --number) {
    use(number);
    *variable = 10 + number;
    acc_copyin(variable, sizeof *variable);
  }
}

static void each_device_has_its_own_data(void) {
  CHECK(acc_get_num_devices(acc_device_not_host) == 2);
  put_on_both(&value);
  CHECK(on_device(&value) == 10);
  acc_delete(&value, sizeof value);
  use(1);
  CHECK(on_device(&value) == 11);
  use(-1);
  CHECK(acc_get_device_num(acc_device_current) == 0);
  CHECK(!acc_is_present(&value, sizeof value));
}

static void* double_on_device_1(void* unused) {
  use(1);
#pragma acc serial present(value)
  value *= 2;
  CHECK(on_device(&value) == 22);
  return unused;
}

static void each_thread_has_its_own_device(void) {
  put_on_both(&value);
  pthread_t thread;
  pthread_create(&thread, NULL, double_on_device_1, NULL);
  pthread_join(thread, NULL);
  CHECK(acc_get_device_num(acc_device_current) == 0);
  CHECK(on_device(&value) == 10);
}

static void copies_between_devices(void) {
  put_on_both(&value);
  put_on_both(&other);
  acc_memcpy_d2d(&other, &value, sizeof value, 0, 1);
  CHECK(on_device(&other) == 11 && on_device(&value) == 10);

#pragma acc serial present(value) async(4)
  value = 50;
  acc_memcpy_d2d_async(&value, &value, sizeof value, 1, 0, 4);
  acc_wait(4);
  use(1);
  CHECK(on_device(&value) == 50);
}

static void waits_for_another_device(void) {
  use(1);
#pragma acc serial copyout(value) async(1)
  value = 5;
  use(0);
  acc_wait_device(1, 1);
  CHECK(value == 5 && acc_get_device_num(acc_device_current) == 0);
}

// The queue that waits is one of the current device.
static void a_queue_waits_for_another_device(void) {
  use(1);
#pragma acc serial copyout(value) async(1)
  value = 5;
#pragma acc serial copyout(other) async(3)
  other = 6;
  use(0);
  acc_wait_device_async(1, 2, 1);
  acc_wait(2);
  CHECK(value == 5);
  acc_wait_all_device_async(2, 1);
  acc_wait(2);
  CHECK(other == 6);
}

static void the_current_device_needs_no_number(void) {
  const acc_device_t type = acc_get_device_type();
  use(1);
  CHECK(acc_malloc(64 << 20) != NULL);
  const size_t left =
      acc_get_property(0, acc_device_current, acc_property_free_memory);
  CHECK(left == acc_get_property(1, type, acc_property_free_memory));
  CHECK(left < acc_get_property(0, type, acc_property_free_memory));
  CHECK(acc_get_property_string(-1, acc_device_current, acc_property_name));
}

static void any_negative_number_is_the_default(void) {
  setenv("ACC_DEVICE_NUM", "1", 1);
  use(0);
  use(-7);
  CHECK(acc_get_device_num(acc_device_current) == 1);
}

static void no_type_sets_the_number_of_every_accelerator(void) {
  const acc_device_t type = acc_get_device_type();
  acc_set_device_num(1, acc_device_none);
  CHECK(acc_get_device_type() == type);
  CHECK(acc_get_device_num(acc_device_nvidia) ==
        (acc_get_num_devices(acc_device_nvidia) > 0 ? 1 : -1));
  CHECK(acc_get_device_num(acc_device_emulated) == 1);
  acc_set_device_num(-1, acc_device_none);
  CHECK(acc_get_device_num(type) == 0);

  acc_set_device_type(acc_device_host);
  acc_set_device_num(1, acc_device_none);
  CHECK(acc_get_device_type() == acc_device_host);
  acc_set_device_type(type);
  CHECK(acc_get_device_num(acc_device_current) == 1);
}

static void shuts_one_device_down(void) {
  put_on_both(&value);
  acc_shutdown_device(1, acc_device_current);
  CHECK(on_device(&value) == 10);
  acc_init_device(1, acc_device_current);
  CHECK(!acc_is_present(&value, sizeof value));
}

// Where the program's own CUDA calls would go; null on an emulated device.
static void* current_context(void) {
  void* context = NULL;
  if (acc_get_device_type() == acc_device_nvidia) {
    DRIVER(cuCtxGetCurrent, &context);
  }
  return context;
}

static void naming_another_device_keeps_the_cuda_context(void) {
  use(1);
#pragma acc enter data copyin(other) async(1)
  put_on_both(&value);
  void* const own = acc_get_current_cuda_context();
  acc_wait_device(1, 1);
  CHECK(current_context() == own);
  acc_memcpy_d2d(&value, &value, sizeof value, 1, 0);
  CHECK(current_context() == own);
  acc_get_property(1, acc_get_device_type(), acc_property_free_memory);
  CHECK(current_context() == own);
  acc_shutdown_device(1, acc_device_current);
  CHECK(current_context() == own);
}

static void a_region_ends_on_the_device_where_it_began(void) {
  void* own = NULL;
#pragma acc data copy(value)
  {
#pragma acc serial present(value)
    value = 8;
    use(1);
    own = current_context();
  }
  CHECK(value == 8 && current_context() == own);
  use(0);
  CHECK(!acc_is_present(&value, sizeof value));
}

static void turns_to_the_host_and_back(void) {
  const acc_device_t type = acc_get_device_type();
  put_on_both(&value);
  use(1);
  acc_set_device_type(acc_device_host);
  CHECK(acc_get_num_devices(acc_device_host) == 1);
  CHECK(acc_copyin(&other, sizeof other) == &other);
  CHECK(acc_hostptr(&other) == &other);
#pragma acc serial copyin(value)
  value = acc_on_device(acc_device_host) ? 3 : 4;
  CHECK(value == 3);
  acc_set_device_type(type);
  CHECK(on_device(&value) == 11);
}

static void dumps_the_table(void) {
  static struct { int* target; } parent = {&value};
  acc_copyin(&parent, sizeof parent);
  acc_copyin(&value, sizeof value);
  acc_attach((void**)&parent.target);
  acc_present_dump();
}

static void report(const char* message, void* context) {
  CHECK(context == &other && strstr(message, "not present") != NULL);
  CHECK(!acc_is_present(&value, sizeof value));
  puts("the callback ran");
}

static void calls_back_with_the_directive_undone(void) {
  accx_set_error_callback(report, &other);
#pragma acc data copy(value) present(other)
  abort();
}

static void fail_again(const char* message, void* context) {
  (void)message;
  acc_free(context);
}

static void an_error_in_the_callback_ends_the_process(void) {
  accx_set_error_callback(fail_again, &other);
  acc_update_self(&value, sizeof value);
}

int main(void) {
  return check_each((struct Expectation[]){
      PASSES(each_device_has_its_own_data),
      PASSES(each_thread_has_its_own_device),
      PASSES(copies_between_devices),
      PASSES(waits_for_another_device),
      PASSES(a_queue_waits_for_another_device),
      PASSES(the_current_device_needs_no_number),
      PASSES(any_negative_number_is_the_default),
      PASSES(no_type_sets_the_number_of_every_accelerator),
      PASSES(shuts_one_device_down),
      PASSES(naming_another_device_keeps_the_cuda_context),
      PASSES(a_region_ends_on_the_device_where_it_began),
      PASSES(turns_to_the_host_and_back),
      ENDS(dumps_the_table, 0, "*2 mappings*devices.c:*+0 is attached*"),
      REFUSED(calls_back_with_the_directive_undone, "the callback ran"),
      REFUSED(an_error_in_the_callback_ends_the_process, "not present"),
      {0}});
}
