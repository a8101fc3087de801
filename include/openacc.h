/* The OpenACC 3.4 runtime library, and the older names that libgomp exports.
   The constants have GCC's values, so objects built against either header can
   be linked together. */

#ifndef INCLUDE_OPENACC_H_
#define INCLUDE_OPENACC_H_

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum acc_device_t {
  acc_device_current = -1,
  acc_device_none = 0,
  acc_device_default = 1,
  acc_device_host = 2,
  acc_device_not_host = 4,
  acc_device_nvidia = 5,
  acc_device_radeon = 8,
  acc_device_emulated = 16,
  /* No device: in C++ it makes every int a value of this type. */
  acc_device_int_max_ = 0x7fffffff
} acc_device_t;

typedef enum acc_device_property_t {
  /* For acc_get_property. */
  acc_property_memory = 1,
  acc_property_free_memory = 2,
  acc_property_shared_memory_support = 3,
  /* For acc_get_property_string. */
  acc_property_name = 0x10001,
  acc_property_vendor = 0x10002,
  acc_property_driver = 0x10003
} acc_device_property_t;

typedef enum acc_async_t {
  acc_async_noval = -1,
  acc_async_sync = -2,
  acc_async_default = -3
} acc_async_t;

/* ---- Devices ------------------------------------------------------------ */

int acc_get_num_devices(acc_device_t dev_type);
void acc_set_device_type(acc_device_t dev_type);
acc_device_t acc_get_device_type(void);
void acc_set_device_num(int dev_num, acc_device_t dev_type);
int acc_get_device_num(acc_device_t dev_type);
size_t acc_get_property(int dev_num, acc_device_t dev_type,
                        acc_device_property_t property);
const char* acc_get_property_string(int dev_num, acc_device_t dev_type,
                                    acc_device_property_t property);
void acc_init(acc_device_t dev_type);
void acc_init_device(int dev_num, acc_device_t dev_type);
void acc_shutdown(acc_device_t dev_type);
void acc_shutdown_device(int dev_num, acc_device_t dev_type);

/* GCC resolves this call itself in device code, provided the declaration
   matches its built-in function, which takes an int. */
#ifdef __cplusplus
int acc_on_device(int dev_type);
#else
int acc_on_device(acc_device_t dev_type);
#endif

/* An optimising GCC also answers "host" itself in host code, which is wrong in
   a kernel on the emulated device. Host code asks the runtime; device code is
   still folded, though not always under -Og. */
#if defined _OPENACC && defined __OPTIMIZE__ && !defined __clang__
int acc_on_device_at_run_time_(int dev_type) __asm__("acc_on_device");
static __inline__ __attribute__((__always_inline__)) int acc_on_device_inline_(
    int dev_type) {
  return __builtin_acc_on_device(acc_device_host)
             ? acc_on_device_at_run_time_(dev_type)
             : __builtin_acc_on_device(dev_type);
}
#define acc_on_device(dev_type) acc_on_device_inline_(dev_type)
#endif

/* ---- Queues ------------------------------------------------------------- */

int acc_async_test(int wait_arg);
int acc_async_test_device(int wait_arg, int dev_num);
int acc_async_test_all(void);
int acc_async_test_all_device(int dev_num);
void acc_wait(int wait_arg);
void acc_wait_device(int wait_arg, int dev_num);
void acc_wait_async(int wait_arg, int async_arg);
void acc_wait_device_async(int wait_arg, int async_arg, int dev_num);
void acc_wait_all(void);
void acc_wait_all_device(int dev_num);
void acc_wait_all_async(int async_arg);
void acc_wait_all_device_async(int async_arg, int dev_num);
int acc_wait_any(int count, int wait_arg[]);
int acc_wait_any_device(int count, int wait_arg[], int dev_num);
int acc_get_default_async(void);
void acc_set_default_async(int async_arg);

/* ---- Present data ------------------------------------------------------- */

void* acc_copyin(void* data_arg, size_t bytes);
void acc_copyin_async(void* data_arg, size_t bytes, int async_arg);
void* acc_create(void* data_arg, size_t bytes);
void acc_create_async(void* data_arg, size_t bytes, int async_arg);
void acc_copyout(void* data_arg, size_t bytes);
void acc_copyout_async(void* data_arg, size_t bytes, int async_arg);
void acc_copyout_finalize(void* data_arg, size_t bytes);
void acc_copyout_finalize_async(void* data_arg, size_t bytes, int async_arg);
void acc_delete(void* data_arg, size_t bytes);
void acc_delete_async(void* data_arg, size_t bytes, int async_arg);
void acc_delete_finalize(void* data_arg, size_t bytes);
void acc_delete_finalize_async(void* data_arg, size_t bytes, int async_arg);
void acc_update_device(void* data_arg, size_t bytes);
void acc_update_device_async(void* data_arg, size_t bytes, int async_arg);
void acc_update_self(void* data_arg, size_t bytes);
void acc_update_self_async(void* data_arg, size_t bytes, int async_arg);
void acc_map_data(void* data_arg, void* data_dev, size_t bytes);
void acc_unmap_data(void* data_arg);
void* acc_deviceptr(void* data_arg);
void* acc_hostptr(void* data_dev);
int acc_is_present(void* data_arg, size_t bytes);
void acc_attach(void** ptr_addr);
void acc_attach_async(void** ptr_addr, int async_arg);
void acc_detach(void** ptr_addr);
void acc_detach_async(void** ptr_addr, int async_arg);
void acc_detach_finalize(void** ptr_addr);
void acc_detach_finalize_async(void** ptr_addr, int async_arg);

/* ---- Device memory ------------------------------------------------------ */

void* acc_malloc(size_t bytes);
void acc_free(void* data_dev);
void acc_memcpy_to_device(void* data_dev_dest, void* data_host_src,
                          size_t bytes);
void acc_memcpy_to_device_async(void* data_dev_dest, void* data_host_src,
                                size_t bytes, int async_arg);
void acc_memcpy_from_device(void* data_host_dest, void* data_dev_src,
                            size_t bytes);
void acc_memcpy_from_device_async(void* data_host_dest, void* data_dev_src,
                                  size_t bytes, int async_arg);
void acc_memcpy_device(void* data_dev_dest, void* data_dev_src, size_t bytes);
void acc_memcpy_device_async(void* data_dev_dest, void* data_dev_src,
                             size_t bytes, int async_arg);
/* Both addresses are those of host data that is present on its device. */
void acc_memcpy_d2d(void* data_arg_dest, void* data_arg_src, size_t bytes,
                    int dev_num_dest, int dev_num_src);
void acc_memcpy_d2d_async(void* data_arg_dest, void* data_arg_src, size_t bytes,
                          int dev_num_dest, int dev_num_src, int async_arg_src);

/* ---- CUDA --------------------------------------------------------------- */

/* A pointer to the CUdevice. */
void* acc_get_current_cuda_device(void);
/* The CUcontext itself. */
void* acc_get_current_cuda_context(void);
void* acc_get_cuda_stream(int async_arg);
int acc_set_cuda_stream(int async_arg, void* stream);

/* ---- Names from OpenACC 1.0 and 2.0 ------------------------------------- */

void acc_async_wait(int wait_arg);
void acc_async_wait_all(void);
void* acc_present_or_copyin(void* data_arg, size_t bytes);
void* acc_pcopyin(void* data_arg, size_t bytes);
void* acc_present_or_create(void* data_arg, size_t bytes);
void* acc_pcreate(void* data_arg, size_t bytes);

/* ---- Debugging ---------------------------------------------------------- */

/* Prints the current device's present table. */
void acc_present_dump(void);

#ifdef __cplusplus
}
#endif

#endif /* INCLUDE_OPENACC_H_ */
