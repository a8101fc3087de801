// The events of acc_callback.h that go with devices, queues and the exit.

#include <acc_callback.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>

#include "tests/support/children.h"

static double global[4];
#pragma acc declare create(global)
static double data[512];
static double more[512];

// ---- A tool that keeps every event ----

struct Record {
  acc_callback_info info;
  acc_event_info event;
};
static struct Record records[1000];
static int recorded;

static void record(acc_callback_info* info, acc_event_info* event,
                   acc_api_info* api) {
  CHECK(recorded < 1000);
  records[recorded++] = (struct Record){*info, *event};
}

static void record_all(void) {
  for (int type = acc_ev_none + 1; type < acc_ev_last; type++) {
    acc_callback_register(type, record, acc_reg);
  }
}

// Leaves the start of the device out.
static void start_and_record_all(void) {
  acc_init(acc_device_default);
  record_all();
}

static int count(acc_event_t type) {
  int found = 0;
  for (int i = 0; i < recorded; i++)
    found += records[i].info.event_type == type;
  return found;
}

static const struct Record* only(acc_event_t type) {
  CHECK(count(type) == 1);
  const struct Record* each = records;
  while (each->info.event_type != type) each++;
  return each;
}

static acc_construct_t parent_of(acc_event_t type) {
  return only(type)->event.other_event.parent_construct;
}

// Null if there is no such event for the data.
static const struct Record* find(acc_event_t type, const void* host) {
  for (int i = 0; i < recorded; i++) {
    if (records[i].info.event_type == type &&
        records[i].event.data_event.host_ptr == host) {
      return &records[i];
    }
  }
  return NULL;
}

static size_t bytes_of(acc_event_t type) {
  size_t bytes = 0;
  for (int i = 0; i < recorded; i++) {
    if (records[i].info.event_type == type) {
      bytes += records[i].event.data_event.bytes;
    }
  }
  return bytes;
}

// ---- Editions ----

static void new_launch(acc_callback_info* info, acc_event_info* event,
                       acc_api_info* api) {
  const acc_launch_event_info* const launch = &event->launch_event;
  const size_t* const gangs = launch->num_gangs_per_dim;
  CHECK(info->version == 202506 && launch->valid_bytes == sizeof *launch);
  CHECK(gangs[0] == 1 && gangs[1] == launch->num_gangs);
  puts("new");
}

static void old_launch(acc_prof_info* info, acc_event_info* event,
                       acc_api_info* api) {
  CHECK(info->version == 201711 && event->launch_event.valid_bytes == 56);
  puts("old");
}

static void launch(void) {
#pragma acc parallel loop num_gangs(3) copyout(data)
  for (int i = 0; i < 512; i++) data[i] = i;
}

static void each_callback_gets_its_edition(void) {
  acc_callback_register(acc_ev_enqueue_launch_start, new_launch, acc_reg);
  acc_prof_register(acc_ev_enqueue_launch_start, old_launch, acc_reg);
  launch();
  acc_callback_unregister(acc_ev_enqueue_launch_start, new_launch, acc_reg);
  launch();
}

// ---- Directives ----

static void the_host_has_data_events(void) {
  acc_set_device_type(acc_device_host);
  record_all();
#pragma acc data copy(data)
  CHECK(recorded == 2 &&
        parent_of(acc_ev_enter_data_end) == acc_construct_data);
  CHECK(only(acc_ev_exit_data_end)->info.device_type == acc_device_host);
  recorded = 0;
#pragma acc enter data copyin(data) async(3)
  acc_update_self(data, sizeof data);
#pragma acc exit data delete(data)
  CHECK(recorded == 6 && only(acc_ev_enter_data_start)->info.async == 3);
  CHECK(parent_of(acc_ev_update_start) == acc_construct_runtime_api);
  CHECK(parent_of(acc_ev_exit_data_start) == acc_construct_exit_data);
  recorded = 0;
  acc_copyin(data, sizeof data);
  CHECK(recorded == 2 && count(acc_ev_enter_data_end) == 1);
  recorded = 0;
#pragma acc update self(data)
  CHECK(recorded == 2 && parent_of(acc_ev_update_end) == acc_construct_update);
}

static void host_data_is_no_data_construct(void) {
  acc_copyin(data, sizeof data);
  record_all();
#pragma acc host_data use_device(data)
  CHECK(parent_of(acc_ev_enter_data_start) == acc_construct_host_data);
  CHECK(parent_of(acc_ev_exit_data_end) == acc_construct_host_data);
  recorded = 0;
#pragma acc data present(data)
  CHECK(parent_of(acc_ev_enter_data_start) == acc_construct_data);
  CHECK(parent_of(acc_ev_exit_data_end) == acc_construct_data);
}

static void a_wait_names_its_queue(void) {
  start_and_record_all();
  acc_wait(1);
  CHECK(only(acc_ev_wait_start)->info.async == 1);
  recorded = 0;
  CHECK(acc_wait_any(2, (int[]){acc_async_sync, 7}) == 1);
  CHECK(count(acc_ev_wait_start) == 1 &&
        only(acc_ev_wait_end)->info.async == 7);
}

// ---- Devices ----

static void globals_are_created_with_the_device(void) {
  record_all();
  acc_init(acc_device_default);
  const struct Record* const created = find(acc_ev_create, global);
  CHECK(created != NULL && created > only(acc_ev_device_init_end));
  const acc_data_event_info* const event = &created->event.data_event;
  CHECK(event->parent_construct == acc_construct_declare);
  CHECK(event->bytes == sizeof global);
  CHECK(event->device_ptr == acc_deviceptr(global));
}

static void globals_come_and_go_with_a_library(void) {
  start_and_record_all();
  void* const library = dlopen(getenv("LIBRARY"), RTLD_NOW);
  CHECK(library != NULL);
  const void* const table = dlsym(library, "table");
  // Without GPU code, a library registers nothing.
  const int is_present = acc_is_present((void*)table, 1);
  CHECK(is_present || acc_get_device_type() == acc_device_emulated);
  CHECK(count(acc_ev_create) == is_present);
  dlclose(library);
  if (!is_present) return;
  CHECK(find(acc_ev_create, table) && find(acc_ev_delete, table));
  CHECK(parent_of(acc_ev_delete) == acc_construct_declare);
}

static void leave_data(void) {
  acc_copyin(data, sizeof data);
  acc_map_data(more, acc_malloc(sizeof more), sizeof more);
}

static void check_all_was_released(void) {
  const struct Record* const deleted = find(acc_ev_delete, data);
  CHECK(deleted > only(acc_ev_device_shutdown_start));
  CHECK(deleted < only(acc_ev_device_shutdown_end));
  CHECK(find(acc_ev_delete, more) && find(acc_ev_delete, global));
  CHECK(count(acc_ev_delete) == count(acc_ev_create));
  CHECK(count(acc_ev_free) == 2 && count(acc_ev_alloc) == 2);
  CHECK(bytes_of(acc_ev_free) == bytes_of(acc_ev_alloc));
}

static void a_shutdown_releases_what_is_left(void) {
  record_all();
  leave_data();
  acc_shutdown(acc_device_default);
  check_all_was_released();
}

static void check_the_exit(acc_callback_info* info, acc_event_info* event,
                           acc_api_info* api) {
  check_all_was_released();
  CHECK(only(acc_ev_device_shutdown_end)->event.other_event.implicit);
  CHECK(info->device_type == acc_get_device_type() && info->device_number == 0);
  puts("runtime shutdown");
}

static void use_the_device_unheard(void) {
  const int before = recorded;
  CHECK(acc_is_present(data, sizeof data));
  launch();
  CHECK(recorded == before);
  puts("handler");
}

static void the_exit_shuts_the_device_down(void) {
  atexit(use_the_device_unheard);
  record_all();
  acc_callback_register(acc_ev_runtime_shutdown, check_the_exit, acc_reg);
  leave_data();
}

static void* leave_and_exit(void* unused) {
  the_exit_shuts_the_device_down();
  exit(EXIT_SUCCESS);
}

static void so_does_an_exit_on_another_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, leave_and_exit, NULL);
  pthread_join(thread, NULL);
}

static void touch_the_device(acc_callback_info* info, acc_event_info* event,
                             acc_api_info* api) {
  CHECK(!acc_is_present(more, sizeof more));
  CHECK(acc_get_property(info->device_number, info->device_type,
                         acc_property_free_memory) > 0);
}

static void callbacks_may_touch_a_device_that_starts_or_stops(void) {
  record_all();
  const acc_event_t types[] = {acc_ev_device_init_start, acc_ev_device_init_end,
                               acc_ev_create, acc_ev_device_shutdown_start,
                               acc_ev_delete};
  for (int i = 0; i < 5; i++) {
    acc_callback_register(types[i], touch_the_device, acc_reg);
  }
  launch();
  acc_shutdown(acc_device_default);
  CHECK(data[511] == 511 && count(acc_ev_delete) == count(acc_ev_create));
  CHECK(count(acc_ev_device_init_start) == 1);
  CHECK(count(acc_ev_device_init_end) == 1);
}

static void shut_down(acc_callback_info* info, acc_event_info* event,
                      acc_api_info* api) {
  acc_shutdown(info->device_type);
}

static void a_shutdown_inside_a_shutdown_is_not_raised(void) {
  start_and_record_all();
  acc_callback_register(acc_ev_device_shutdown_start, shut_down, acc_reg);
  acc_shutdown(acc_device_default);
  CHECK(count(acc_ev_device_shutdown_end) == 1);
}

// ---- A shutdown in the middle of a call ----

static void* shut_down_all(void* unused) {
  acc_shutdown(acc_get_device_type());
  return unused;
}

static void move_to_a_new_device(acc_callback_info* info, acc_event_info* event,
                                 acc_api_info* api) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, shut_down_all, NULL) == 0);
  CHECK(pthread_join(thread, NULL) == 0);
  CHECK(!acc_is_present(more, sizeof more));
}

static void a_call_keeps_the_device_that_it_began_on(void) {
  mallopt(M_PERTURB, 0xa5);
  acc_copyin(more, sizeof more);
  acc_callback_register(acc_ev_compute_construct_start, move_to_a_new_device,
                        acc_reg);
#pragma acc parallel num_gangs(1) copyout(data[0 : 1])
  data[0] = 7;
  CHECK(data[0] == 7);
}

int main(void) {
  return check_each((struct Expectation[]){
      ENDS(each_callback_gets_its_edition, 0, "new\nold\nold\n"),
      PASSES(the_host_has_data_events),
      PASSES(host_data_is_no_data_construct),
      PASSES(a_wait_names_its_queue),
      PASSES(a_call_keeps_the_device_that_it_began_on),
      PASSES(globals_are_created_with_the_device),
      PASSES(globals_come_and_go_with_a_library),
      PASSES(a_shutdown_releases_what_is_left),
      ENDS(the_exit_shuts_the_device_down, 0, "runtime shutdown\nhandler\n"),
      ENDS(so_does_an_exit_on_another_thread, 0, "runtime shutdown\nhandler\n"),
      PASSES(callbacks_may_touch_a_device_that_starts_or_stops),
      PASSES(a_shutdown_inside_a_shutdown_is_not_raised),
      {0}});
}
