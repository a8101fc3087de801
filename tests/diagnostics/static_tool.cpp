// A tool whose last callback needs its static objects: one that is made when
// the tool is loaded, and one that is made by its first callback.

#include <acc_prof.h>

#include <cstdio>

namespace {

int live_objects = 0;

struct Object {
  Object() { ++live_objects; }
  ~Object() { --live_objects; }
} early;

void MakeLateObject(acc_prof_info*, acc_event_info*, acc_api_info*) {
  static Object late;
}

void Report(acc_prof_info* info, acc_event_info*, acc_api_info*) {
  std::printf("%d objects at the shutdown of type %d\n", live_objects,
              info->device_type);
}

}  // namespace

void acc_register_library(acc_prof_reg add, acc_prof_reg,
                          acc_prof_lookup_func) {
  add(acc_ev_alloc, MakeLateObject, acc_reg);
  add(acc_ev_runtime_shutdown, Report, acc_reg);
}
