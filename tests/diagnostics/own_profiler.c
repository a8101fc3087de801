/* A program that is its own acc_prof tool, with libacc's header. */
#include <acc_prof.h>
#include <openacc.h>
#include <pthread.h>
#include <string.h>

#include "tests/support/check.h"

static int seen[acc_ev_last];
static int registrations;
static double rho[512];

static void count(acc_prof_info* info, acc_event_info* event,
                  acc_api_info* api) {
  CHECK(event->event_type == info->event_type);
  CHECK(api->device_type == info->device_type);
  seen[info->event_type]++;
}

/* Other events come between these two, each with a tool_info of its own. */
static void pair(acc_prof_info* info, acc_event_info* event,
                 acc_api_info* api) {
  if (info->event_type == acc_ev_compute_construct_start) {
    CHECK(event->other_event.tool_info == NULL);
    CHECK(strcmp(info->func_name, "compute") == 0);
    CHECK(strstr(info->src_file, "own_profiler.c") && info->line_no > 0);
    event->other_event.tool_info = rho;
  } else {
    CHECK(event->other_event.tool_info == rho);
    CHECK(!acc_is_present(&registrations, sizeof registrations));
  }
}

static void goodbye(acc_prof_info* info, acc_event_info* event,
                    acc_api_info* api) {
  puts("runtime shutdown");
}

void acc_register_library(acc_prof_reg add, acc_prof_reg remove,
                          acc_prof_lookup_func lookup) {
  registrations++;
  CHECK(lookup("acc_wait") != NULL && lookup("acc_nothing") == NULL);
  CHECK(lookup("printf") == NULL && lookup(NULL) == NULL);
  for (int event = 1; event < acc_ev_last; event++) add(event, count, acc_reg);
  add(acc_ev_compute_construct_start, pair, acc_reg);
  add(acc_ev_compute_construct_end, pair, acc_reg);
  add(acc_ev_runtime_shutdown, goodbye, acc_reg);
  add(acc_ev_error + 1, count, acc_reg);
}

static void compute(void) {
#pragma acc parallel loop copy(rho)
  for (int i = 0; i < 512; i++) rho[i] = i;
}

static void* wait_on_another_thread(void* unused) {
  acc_wait_all();
  return unused;
}

static void check_toggle_per_thread(void) {
  const int waits = seen[acc_ev_wait_start];
  acc_prof_unregister(acc_ev_none, NULL, acc_toggle_per_thread);
  acc_wait_all();
  CHECK(seen[acc_ev_wait_start] == waits);
  pthread_t thread;
  pthread_create(&thread, NULL, wait_on_another_thread, NULL);
  pthread_join(thread, NULL);
  CHECK(seen[acc_ev_wait_start] == waits + 1);
  acc_prof_register(acc_ev_none, NULL, acc_toggle_per_thread);
}

int main(void) {
  compute();
  CHECK(registrations == 1);
#pragma acc update self(rho) if_present
#pragma acc wait
  check_toggle_per_thread();
  acc_shutdown(acc_get_device_type());
  for (int event = 1; event <= acc_ev_wait_end; event++) {
    CHECK((seen[event] > 0) == (event != acc_ev_runtime_shutdown));
  }
  return 0;
}
