// The routines that ask about devices, start them and shut them down.

#include <acc_callback.h>
#include <pthread.h>
#include <sys/mman.h>

#include "tests/stand_in/program.h"
#include "tests/support/children.h"

static int value;

static int is_cuda(void) { return acc_get_device_type() == acc_device_nvidia; }

// 3.2.1, 3.2.5 and 3.2.6.
static void a_question_about_no_device_is_no_error(void) {
  const acc_device_t types[] = {acc_device_radeon, acc_device_none,
                                (acc_device_t)7};
  for (int i = 0; i < 3; ++i) {
    CHECK(acc_get_num_devices(types[i]) == 0);
    CHECK(acc_get_device_num(types[i]) == -1);
    CHECK(acc_get_property(0, types[i], acc_property_memory) == 0);
    CHECK(acc_get_property_string(0, types[i], acc_property_name) == NULL);
  }
  CHECK(acc_get_device_num(acc_device_nvidia) ==
        (acc_get_num_devices(acc_device_nvidia) == 0 ? -1 : 0));
}

static int started;
static void count_start(acc_callback_info* info, acc_event_info* event,
                        acc_api_info* api) {
  ++started;
}

// 2.14.1.
static void init_starts_every_device_of_its_type(void) {
  acc_callback_register(acc_ev_device_init_end, count_start, acc_reg);
  acc_init_device(0, acc_device_default);
  CHECK(started == 1);
  acc_init(acc_device_default);
  CHECK(started == acc_get_num_devices(acc_device_default));
  CHECK(acc_get_device_num(acc_device_default) == 0);
}

static pthread_barrier_t barrier;

static void* idle_in_a_region(void* unused) {
#pragma acc data copyin(value)
  {
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
  }
  CHECK(!acc_is_present(&value, sizeof value));
  return unused;
}

// The emulated device's memory is the process's, and a GPU's the driver's.
static int is_allocated(void* address, int on_cuda, void* context) {
  unsigned char is_resident = 0;
  if (!on_cuda) return mincore(address, 1, &is_resident) == 0;
  DRIVER(cuCtxSetCurrent, context);
  size_t size = 0;
  int (*const find)(void*, size_t*, void*) =
      find_control("cuMemGetAddressRange_v2");
  return find(&address, &size, address) == 0;
}

// 3.2.8: the data "is immediately deallocated".
static void a_shutdown_frees_memory_though_a_thread_idles(void) {
  const int on_cuda = is_cuda();
  pthread_t thread;
  pthread_barrier_init(&barrier, NULL, 2);
  CHECK(pthread_create(&thread, NULL, idle_in_a_region, NULL) == 0);
  pthread_barrier_wait(&barrier);

  void* const block = acc_malloc(64 << 20);
  void* context = NULL;  // Another library keeps it alive.
  if (on_cuda) DRIVER(cuDevicePrimaryCtxRetain, &context, 0);
  CHECK(is_allocated(block, on_cuda, context));
  acc_shutdown(acc_device_default);
  CHECK(!is_allocated(block, on_cuda, context));

  pthread_barrier_wait(&barrier);
  CHECK(pthread_join(thread, NULL) == 0);
}

static void allocate_in_a_kernel(size_t bytes) {
#pragma acc serial copyout(value)
  {
    void* volatile cell = malloc(bytes);
    value = cell != NULL;
    free(cell);
  }
  CHECK(value == 1);
}

// The driver's own has 8 MiB.
static void a_program_that_allocates_gets_a_large_heap(void) {
  allocate_in_a_kernel(12 << 20);
}

// CUDA refuses to set the heap's size once a kernel has used it.
static void the_heap_outlasts_a_shutdown(void) {
  setenv("LIBACC_HEAP_SIZE", "16M", 1);
  allocate_in_a_kernel(4);
  void* context = NULL;
  if (is_cuda()) DRIVER(cuDevicePrimaryCtxRetain, &context, 0);
  acc_shutdown(acc_device_default);
  allocate_in_a_kernel(4);
}

static void shut_down(acc_callback_info* info, acc_event_info* event,
                      acc_api_info* api) {
  const acc_device_t type = info->device_type;
  acc_get_property(0, type, acc_property_free_memory);
  acc_shutdown(type);
  acc_get_property(0, type, acc_property_free_memory);
  const acc_error_event_info* const error = &event->error_event;
  const int is_fault = type == acc_device_nvidia;
  CHECK(error->error_code ==
        (is_fault ? acc_error_execution : acc_error_not_present));
  // This program's GPU code calls malloc.
  CHECK((strstr(error->error_message, "LIBACC_HEAP_SIZE") != NULL) == is_fault);
  puts("the callback returns");
}

// 5.1.11. A kernel of the emulated device would fault in the process itself.
static void an_error_callback_may_shut_down(void) {
  acc_callback_register(acc_ev_error, shut_down, acc_reg);
  if (!is_cuda()) acc_update_self(&value, sizeof value);
#pragma acc serial async(1)
  if (value == 0) __builtin_trap();  // Or GCC would drop the rest.
  acc_wait(1);
}

// 3.2.30.
static void a_copy_between_devices_is_queued(void) {
  static int other;
  if (acc_get_num_devices(acc_device_default) < 2) return;
  acc_set_device_num(1, acc_device_default);
  acc_copyin(&other, sizeof other);
  acc_set_device_num(0, acc_device_default);
  value = 5;
  acc_copyin(&value, sizeof value);
#pragma acc serial present(value) async(1)
  ++value;
  acc_memcpy_d2d_async(&other, &value, sizeof value, 1, 0, 1);
  acc_wait(1);
  acc_set_device_num(1, acc_device_default);
  acc_update_self(&other, sizeof other);
  CHECK(other == 6);

  // The target goes while a copy is on its way there.
  acc_memcpy_d2d_async(&other, &value, sizeof value, 1, 0, 1);
  acc_shutdown_device(1, acc_device_default);
  acc_wait_device(1, 0);
}

int main(void) {
  return check_each((struct Expectation[]){
      PASSES(a_question_about_no_device_is_no_error),
      PASSES(init_starts_every_device_of_its_type),
      PASSES(a_shutdown_frees_memory_though_a_thread_idles),
      PASSES(a_program_that_allocates_gets_a_large_heap),
      PASSES(the_heap_outlasts_a_shutdown),
      ENDS(an_error_callback_may_shut_down, 1, "*the callback returns*"),
      PASSES(a_copy_between_devices_is_queued),
      {0}});
}
