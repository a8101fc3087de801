/* OpenACC's profiling and error callback interface. It extends the layouts and
   values of GCC's acc_prof.h, so a tool built with either works with libacc.
   docs/debugging.md says what each event means here. */

#ifndef INCLUDE_ACC_CALLBACK_H_
#define INCLUDE_ACC_CALLBACK_H_

#include <stddef.h>
#include <sys/types.h>

#include "openacc.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum acc_event_t {
  acc_ev_none = 0,
  acc_ev_device_init_start = 1,
  acc_ev_device_init_end = 2,
  acc_ev_device_shutdown_start = 3,
  acc_ev_device_shutdown_end = 4,
  acc_ev_runtime_shutdown = 5,
  acc_ev_create = 6,
  acc_ev_delete = 7,
  acc_ev_alloc = 8,
  acc_ev_free = 9,
  acc_ev_enter_data_start = 10,
  acc_ev_enter_data_end = 11,
  acc_ev_exit_data_start = 12,
  acc_ev_exit_data_end = 13,
  acc_ev_update_start = 14,
  acc_ev_update_end = 15,
  acc_ev_compute_construct_start = 16,
  acc_ev_compute_construct_end = 17,
  acc_ev_enqueue_launch_start = 18,
  acc_ev_enqueue_launch_end = 19,
  acc_ev_enqueue_upload_start = 20,
  acc_ev_enqueue_upload_end = 21,
  acc_ev_enqueue_download_start = 22,
  acc_ev_enqueue_download_end = 23,
  acc_ev_wait_start = 24,
  acc_ev_wait_end = 25,
  acc_ev_error = 100,
  acc_ev_last = 101
} acc_event_t;

typedef enum acc_construct_t {
  acc_construct_parallel = 0,
  acc_construct_kernels = 1,
  acc_construct_loop = 2,
  acc_construct_data = 3,
  acc_construct_enter_data = 4,
  acc_construct_exit_data = 5,
  acc_construct_host_data = 6,
  acc_construct_atomic = 7,
  acc_construct_declare = 8,
  acc_construct_init = 9,
  acc_construct_shutdown = 10,
  acc_construct_set = 11,
  acc_construct_update = 12,
  acc_construct_routine = 13,
  acc_construct_wait = 14,
  acc_construct_runtime_api = 15,
  acc_construct_serial = 16
} acc_construct_t;

typedef enum acc_device_api {
  acc_device_api_none = 0,
  acc_device_api_cuda = 1,
  acc_device_api_opencl = 2,
  acc_device_api_coi = 3,
  acc_device_api_other = 4,
  acc_device_api_implementation_defined = 1000
} acc_device_api;

typedef enum acc_error_t {
  acc_error_none = 0,
  acc_error_other = 1,
  acc_error_system = 2,
  acc_error_execution = 3,
  acc_error_device_init = 4,
  acc_error_device_shutdown = 5,
  acc_error_device_unavailable = 6,
  acc_error_device_type_unavailable = 7,
  acc_error_wrong_device_type = 8,
  acc_error_out_of_memory = 9,
  acc_error_not_present = 10,
  acc_error_partly_present = 11,
  acc_error_present = 12,
  acc_error_invalid_argument = 13,
  acc_error_invalid_async = 14,
  acc_error_invalid_null_pointer = 15,
  acc_error_invalid_data_section = 16,
  acc_error_implementation_defined = 100
} acc_error_t;

/* ---- The arguments of a callback ---------------------------------------- */

/* An unknown string is null and an unknown number is -1. */
typedef struct acc_prof_info {
  acc_event_t event_type;
  int valid_bytes;
  int version;
  acc_device_t device_type;
  int device_number;
  int thread_id;
  ssize_t async;
  ssize_t async_queue;
  const char* src_file;
  const char* func_name;
  int line_no;
  int end_line_no;
  int func_line_no;
  int func_end_line_no;
} acc_callback_info;
typedef acc_callback_info acc_prof_info;

/* What a start callback stores in tool_info comes back with the end event. */

/* For create, delete, alloc, free, upload and download. */
typedef struct acc_data_event_info {
  acc_event_t event_type;
  int valid_bytes;
  acc_construct_t parent_construct;
  int implicit;
  void* tool_info;
  const char* var_name;
  size_t bytes;
  const void* host_ptr;
  const void* device_ptr;
} acc_data_event_info;

typedef struct acc_launch_event_info {
  acc_event_t event_type;
  int valid_bytes;
  acc_construct_t parent_construct;
  int implicit;
  void* tool_info;
  const char* kernel_name;
  size_t num_gangs;
  size_t num_workers;
  size_t vector_length;
  /* The number of dimensions, and then the gangs along each. */
  size_t* num_gangs_per_dim;
} acc_launch_event_info;

typedef struct acc_error_event_info {
  acc_event_t event_type;
  int valid_bytes;
  acc_construct_t parent_construct;
  int implicit;
  void* tool_info;
  acc_error_t error_code;
  const char* error_message;
  size_t runtime_info; /* The driver's CUresult, or 0. */
} acc_error_event_info;

typedef struct acc_other_event_info {
  acc_event_t event_type;
  int valid_bytes;
  acc_construct_t parent_construct;
  int implicit;
  void* tool_info;
} acc_other_event_info;

typedef union acc_event_info {
  acc_event_t event_type;
  acc_data_event_info data_event;
  acc_launch_event_info launch_event;
  acc_other_event_info other_event;
  acc_error_event_info error_event;
} acc_event_info;

/* With CUDA the handles are a pointer to the CUdevice, the CUcontext and the
   CUstream. They are null until the device has started. */
typedef struct acc_api_info {
  acc_device_api device_api;
  int valid_bytes;
  acc_device_t device_type;
  int vendor;
  const void* device_handle;
  const void* context_handle;
  const void* async_handle;
} acc_api_info;

typedef void (*acc_callback)(acc_callback_info* callback_info,
                             acc_event_info* event_info,
                             acc_api_info* api_info);
typedef acc_callback acc_prof_callback;

/* GCC's names for the `version` and the `valid_bytes` that a callback finds if
   acc_prof_register registered it. */
#define _ACC_PROF_INFO_VERSION 201711
#define _ACC_PROF_INFO_VALID_BYTES sizeof(acc_prof_info)
#define _ACC_DATA_EVENT_INFO_VALID_BYTES sizeof(acc_data_event_info)
#define _ACC_LAUNCH_EVENT_INFO_VALID_BYTES \
  offsetof(acc_launch_event_info, num_gangs_per_dim)
#define _ACC_OTHER_EVENT_INFO_VALID_BYTES sizeof(acc_other_event_info)
#define _ACC_API_INFO_VALID_BYTES sizeof(acc_api_info)

/* ---- Registration ------------------------------------------------------- */

typedef enum acc_register_t {
  acc_reg = 0,
  /* Switches a callback; with a null callback, the event; with acc_ev_none as
     well, all events. */
  acc_toggle = 1,
  /* With acc_ev_none and a null callback: all events on the calling thread. */
  acc_toggle_per_thread = 2
} acc_register_t;

typedef void (*acc_prof_reg)(acc_event_t event_type, acc_callback callback,
                             acc_register_t info);
typedef void (*acc_query_fn)(void);
typedef acc_query_fn (*acc_prof_lookup_func)(const char* name);

void acc_callback_register(acc_event_t event_type, acc_callback callback,
                           acc_register_t info);
void acc_callback_unregister(acc_event_t event_type, acc_callback callback,
                             acc_register_t info);
/* The older names. Their callbacks find libgomp's version and sizes. */
void acc_prof_register(acc_event_t event_type, acc_prof_callback callback,
                       acc_register_t info);
void acc_prof_unregister(acc_event_t event_type, acc_prof_callback callback,
                         acc_register_t info);
/* Returns libacc's acc_* or accx_* routine of that name, or null. */
acc_query_fn acc_prof_lookup(const char* name);

/* A tool defines this, and libacc calls it before the first event. */
void acc_register_library(acc_prof_reg register_callback,
                          acc_prof_reg unregister_callback,
                          acc_prof_lookup_func lookup);

#ifdef __cplusplus
}
#endif

#endif /* INCLUDE_ACC_CALLBACK_H_ */
