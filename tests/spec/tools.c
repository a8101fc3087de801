// Chapter 5, through the header's older name, which must deliver all of it.

#include <acc_prof.h>

#include "tests/support/children.h"

#define CALLBACK(name)                                             \
  static void name(acc_callback_info* info, acc_event_info* event, \
                   acc_api_info* api)

_Static_assert(acc_ev_last > acc_ev_error, "5.1");

static int x[1024];
static int y[1024];
static char heard[256];

static void note(const char* text) { strcat(heard, text); }

// Whether that is all since the last question.
static int has_heard(const char* expected) {
  const int is_right = strcmp(heard, expected) == 0;
  if (!is_right) printf("heard \"%s\"\n", heard);
  heard[0] = '\0';
  return is_right;
}

// ---- 5.5.1: a change during an event applies to that event ----

CALLBACK(b) { note("b"); }
CALLBACK(c) { note("c"); }
CALLBACK(d) { note("d"); }
CALLBACK(e) { note("e"); }

CALLBACK(change_the_list) {
  acc_callback_unregister(info->event_type, b, acc_reg);
  acc_callback_register(info->event_type, c, acc_reg);
  acc_callback_unregister(info->event_type, d, acc_toggle);
  acc_callback_register(info->event_type, e, acc_toggle);
}

static void register_b_d_and_disabled_e(acc_event_t type) {
  acc_callback_register(type, b, acc_reg);
  acc_callback_register(type, d, acc_reg);
  acc_callback_register(type, e, acc_reg);
  acc_callback_unregister(type, e, acc_toggle);
}

CALLBACK(switch_all_off) {
  acc_callback_unregister(acc_ev_none, NULL, acc_toggle);
}

static void a_callback_may_change_the_list(void) {
  acc_callback_register(acc_ev_create, change_the_list, acc_reg);
  register_b_d_and_disabled_e(acc_ev_create);
  acc_create(x, sizeof x);
  CHECK(has_heard("ec"));

  // An end event runs backwards, and so does not reach the new one.
  register_b_d_and_disabled_e(acc_ev_update_end);
  acc_callback_register(acc_ev_update_end, change_the_list, acc_reg);
  acc_update_device(x, sizeof x);
  CHECK(has_heard("e"));

  acc_callback_register(acc_ev_delete, switch_all_off, acc_reg);
  acc_callback_register(acc_ev_delete, b, acc_reg);
  acc_delete(x, sizeof x);
  CHECK(has_heard(""));
}

// ---- 5.1.3, 5.1.6 and 5.1.10: waits ----

// A directive is "(...)", a launch "L", and a wait "<Q...>": Q is its queue, or
// "s" for the synchronous one, or "i" if the wait is implicit.
CALLBACK(spell) {
  if (info->event_type == acc_ev_wait_start) {
    const char queue = info->async == acc_async_sync ? 's' : '0' + info->async;
    note((char[]){'<', event->other_event.implicit ? 'i' : queue, '\0'});
  } else if (info->event_type == acc_ev_wait_end) {
    note(">");
  } else if (info->event_type == acc_ev_enqueue_launch_end) {
    note("L");
  } else {
    note(info->event_type % 2 == 0 ? "(" : ")");
  }
}

static void waits_come_in_order(void) {
#pragma acc enter data copyin(x, y)
  for (int type = acc_ev_enter_data_start; type <= acc_ev_compute_construct_end;
       ++type) {
    acc_callback_register(type, spell, acc_reg);
  }
  acc_callback_register(acc_ev_enqueue_launch_end, spell, acc_reg);
  acc_callback_register(acc_ev_wait_start, spell, acc_reg);
  acc_callback_register(acc_ev_wait_end, spell, acc_reg);

#pragma acc update device(x) async(1)
#pragma acc update self(x, y) wait(1)
  CHECK(has_heard("()(<1><i>)"));
#pragma acc enter data copyin(x) wait(1, 2)
#pragma acc exit data delete (x) wait(2)
  // The order of one clause's queues is the compiler's.
  CHECK(has_heard(heard[2] == '1' ? "(<1><2>)(<2>)" : "(<2><1>)(<2>)"));
#pragma acc serial present(x) wait(1)
  x[0] = 1;
  CHECK(has_heard("(<1>()L<i>())"));

#pragma acc update device(x) async(1)
#pragma acc update device(y) async(2) wait(3)
#pragma acc wait(1) async(2)
  CHECK(has_heard("()()"));
#pragma acc wait
  CHECK(has_heard("<s<1><2>>"));
  acc_memcpy_from_device(y, acc_deviceptr(x), sizeof y);
  CHECK(has_heard("<i>"));
}

// ---- 5.2 and 5.3.1: arguments ----

CALLBACK(check_launch) {
  const acc_launch_event_info* const launch = &event->launch_event;
  const size_t gangs = info->device_type == acc_device_emulated ? 1 : 64;
  CHECK(launch->num_gangs == gangs && launch->num_gangs_per_dim[0] == 1 &&
        launch->num_gangs_per_dim[1] == gangs);
  CHECK(info->async == acc_get_default_async());
  CHECK(api->device_handle == acc_get_current_cuda_device());
  CHECK(api->context_handle == acc_get_current_cuda_context());
  CHECK(api->async_handle == acc_get_cuda_stream(acc_async_noval));
  note("launch");
}

CALLBACK(check_start) {
  CHECK((api->context_handle != NULL) ==
        (api->device_api == acc_device_api_cuda));
  note("start ");
}

static void a_launch_tells_its_gangs_and_handles(void) {
  acc_callback_register(acc_ev_device_init_end, check_start, acc_reg);
  acc_callback_register(acc_ev_enqueue_launch_start, check_launch, acc_reg);
#pragma acc parallel loop gang num_gangs(64) copyout(x) async
  for (int i = 0; i < 1024; i++) x[i] = i;
#pragma acc wait
  CHECK(has_heard("start launch"));
}

static int has_the_routines;

void acc_register_library(acc_prof_reg add, acc_prof_reg remove,
                          acc_prof_lookup_func lookup) {
  has_the_routines = add == acc_callback_register &&
                     remove == acc_callback_unregister &&
                     lookup == acc_prof_lookup;
}

static void a_library_gets_the_routines(void) {
  acc_get_device_type();
  CHECK(has_the_routines);
}

int main(void) {
  return check_each(
      (struct Expectation[]){PASSES(a_callback_may_change_the_list),
                             PASSES(waits_come_in_order),
                             PASSES(a_launch_tells_its_gangs_and_handles),
                             PASSES(a_library_gets_the_routines),
                             {0}});
}
