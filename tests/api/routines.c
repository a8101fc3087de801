// The routines of OpenACC 3.4 that libgomp lacks, on one device.

#include <openacc.h>
#include <pthread.h>

#include "tests/support/check.h"

enum { kCount = 64, kBytes = kCount * sizeof(int) };

static int a[kCount];
static int b[kCount];

static void fill(int* array, int first) {
  for (int i = 0; i < kCount; ++i) array[i] = first + i;
}

static int holds(const int* array, int first) {
  for (int i = 0; i < kCount; ++i) {
    if (array[i] != first + i) return 0;
  }
  return 1;
}

// Queues a[i] += 1 with its copies.
static void increment(int queue) {
#pragma acc parallel loop copy(a) async(queue) num_gangs(2)
  for (int i = 0; i < kCount; ++i) ++a[i];
}

static void* read_default_queue(void* result) {
  *(int*)result = acc_get_default_async();
  return NULL;
}

static void default_queue(void) {
  const int initial = acc_get_default_async();
  acc_set_default_async(7);
  CHECK(acc_get_default_async() == 7);
  fill(a, 0);
  increment(acc_async_noval);
  acc_wait(7);
  CHECK(holds(a, 1));
  increment(7);
  acc_wait(acc_async_noval);
  CHECK(holds(a, 2));
  increment(acc_async_default);
  acc_wait(acc_async_default);
  CHECK(holds(a, 3));

  pthread_t thread;
  int of_other_thread = 7;
  pthread_create(&thread, NULL, read_default_queue, &of_other_thread);
  pthread_join(thread, NULL);
  CHECK(of_other_thread == initial);

  acc_set_default_async(acc_async_sync);
  increment(acc_async_noval);
  CHECK(holds(a, 4));
  acc_set_default_async(acc_async_default);
  CHECK(acc_get_default_async() == initial);
}

static void copies_within_the_device(void) {
  int* const first = acc_malloc(kBytes);
  int* const second = acc_malloc(kBytes);
  fill(a, 10);
  acc_memcpy_to_device(first, a, kBytes);
  acc_memcpy_device(second, first, kBytes);
  acc_memcpy_device(second, second, kBytes);
  acc_memcpy_device(NULL, NULL, 0);
  acc_memcpy_from_device(b, second, kBytes);
  CHECK(holds(b, 10));

  fill(a, 20);
  acc_memcpy_to_device_async(first, a, kBytes, 1);
  acc_memcpy_device_async(second, first, kBytes, 1);
  acc_memcpy_from_device_async(b, second, kBytes, 1);
  acc_wait(1);
  CHECK(holds(b, 20));
  acc_free(first);
  acc_free(second);
}

static void copies_between_present_data(void) {
  const int device = acc_get_device_num(acc_device_current);
  fill(a, 30);
  acc_copyin(a, kBytes);
  acc_create(b, kBytes);
  acc_memcpy_d2d(b, a, kBytes, device, device);
  acc_update_self(b, kBytes);
  CHECK(holds(b, 30));

  increment(2);
  acc_memcpy_d2d_async(b, a, kBytes, device, device, 2);
  acc_copyout_async(b, kBytes, 2);
  acc_wait(2);
  CHECK(holds(b, 31));
  acc_delete(a, kBytes);
}

static void waits_for_any(void) {
  int queues[] = {acc_async_sync, 3, acc_async_sync};
  fill(a, 0);
  increment(3);
  CHECK(acc_wait_any(3, queues) == 1);
  CHECK(holds(a, 1));
  increment(3);
  CHECK(acc_wait_any_device(3, queues, 0) == 1);
  CHECK(holds(a, 2));
  CHECK(acc_wait_any(1, queues) == -1);
  CHECK(acc_wait_any(0, NULL) == -1);
}

static void waits_by_device_number(void) {
  fill(a, 0);
  increment(1);
  acc_wait_device(1, 0);
  CHECK(holds(a, 1));
  increment(1);
  acc_wait_all_device(0);
  CHECK(holds(a, 2));
  increment(1);
  acc_wait_device_async(1, 2, 0);
  acc_wait(2);
  CHECK(holds(a, 3));
  increment(1);
  acc_wait_all_device_async(2, 0);
  acc_wait(2);
  CHECK(holds(a, 4));
  increment(1);
  while (!acc_async_test_device(1, 0)) continue;
  CHECK(holds(a, 5));
  increment(1);
  while (!acc_async_test_all_device(0)) continue;
  CHECK(holds(a, 6));
}

static void starts_and_stops(void) {
  const acc_device_t type = acc_get_device_type();
  acc_copyin(b, kBytes);
  acc_init(type);
  acc_init_device(0, type);
  CHECK(acc_is_present(b, kBytes));

  fill(a, 0);
  increment(1);
  acc_shutdown_device(0, type);
  CHECK(holds(a, 1));
  acc_shutdown(type);
  acc_init(type);
  CHECK(acc_is_present(b, kBytes) == (type == acc_device_host));
  increment(acc_async_sync);
  CHECK(holds(a, 2));
}

static void properties(void) {
  const acc_device_t type = acc_get_device_type();
  const int count = acc_get_num_devices(type);
  CHECK(count >= 1 && acc_get_num_devices(acc_device_radeon) == 0);
  CHECK(acc_get_property(0, type, acc_property_shared_memory_support) ==
        (type == acc_device_host));
  CHECK(acc_get_property(0, type, acc_property_free_memory) <=
        acc_get_property(0, type, acc_property_memory));
  CHECK(type == acc_device_host ||
        acc_get_property(0, type, acc_property_free_memory) > 0);
  CHECK(*acc_get_property_string(0, type, acc_property_name) != '\0');
  CHECK(*acc_get_property_string(0, type, acc_property_vendor) != '\0');
  CHECK(*acc_get_property_string(0, type, acc_property_driver) != '\0');

  CHECK(acc_get_property(0, type, acc_property_name) == 0);
  CHECK(acc_get_property_string(0, type, acc_property_memory) == NULL);
  CHECK(acc_get_property(count, type, acc_property_memory) == 0);
  CHECK(acc_get_property_string(-1, type, acc_property_name) == NULL);
}

int main(void) {
  acc_shutdown(acc_device_default);  // Before any start.
  default_queue();
  copies_within_the_device();
  copies_between_present_data();
  waits_for_any();
  waits_by_device_number();
  starts_and_stops();
  properties();
  return EXIT_SUCCESS;
}
