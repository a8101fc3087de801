/* An acc_prof tool that prints each event. It is built with GCC's header. */
#include <acc_prof.h>
#include <stdio.h>
#include <string.h>

static void print(acc_prof_info* info, acc_event_info* event,
                  acc_api_info* api) {
  const char* file = info->src_file ? strrchr(info->src_file, '/') : NULL;
  printf("event %d construct %d at %s:%d async %ld api %d", info->event_type,
         event->other_event.parent_construct, file ? file + 1 : "?",
         info->line_no, info->async, api->device_api);
  if (info->event_type == acc_ev_enqueue_upload_start) {
    printf(" bytes %zu of %s", event->data_event.bytes,
           event->data_event.var_name);
  }
  printf("\n");
  fflush(stdout);
}

void acc_register_library(acc_prof_reg add, acc_prof_reg remove,
                          acc_prof_lookup_func lookup) {
  (void)remove;
  int (*count)(acc_device_t) =
      (int (*)(acc_device_t))lookup("acc_get_num_devices");
  printf("registered with %d host device\n", count(acc_device_host));
  for (int event = acc_ev_none + 1; event < acc_ev_last; event++) {
    add(event, print, acc_reg);
  }
}
