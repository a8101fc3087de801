// The routines on devices and queues, under the symbols of GCC's module
// (acc_*_h_) and of libacc's (accx_f_*). A logical result must be 0 or 1.

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "include/openacc.h"
#include "runtime/base/call_site.h"
#include "runtime/fortran/decode.h"
#include "runtime/process/error.h"

namespace {

using ::libacc::ByteCount;
using ::libacc::StartOf;
using Data = const CFI_cdesc_t*;

// From C's index, or -1 for none.
int FortranIndex(int index) { return index < 0 ? index : index + 1; }

int Narrow(int64_t number) {
  if (!std::in_range<int>(number)) {
    libacc::Fail(absl::InvalidArgumentError(absl::StrCat(
        "the queue or device number ", number, " does not fit in 4 bytes")));
  }
  return static_cast<int>(number);
}

}  // namespace

extern "C" {

int acc_get_num_devices_h_(const acc_device_t* type) {
  LIBACC_ENTRY_POINT("acc_get_num_devices");
  return acc_get_num_devices(*type);
}

void acc_set_device_type_h_(const acc_device_t* type) {
  LIBACC_ENTRY_POINT("acc_set_device_type");
  acc_set_device_type(*type);
}

int acc_get_device_type_h_() {
  LIBACC_ENTRY_POINT("acc_get_device_type");
  return acc_get_device_type();
}

void acc_set_device_num_h_(const int* number, const acc_device_t* type) {
  LIBACC_ENTRY_POINT("acc_set_device_num");
  acc_set_device_num(*number, *type);
}

int acc_get_device_num_h_(const acc_device_t* type) {
  LIBACC_ENTRY_POINT("acc_get_device_num");
  return acc_get_device_num(*type);
}

size_t acc_get_property_h_(int number, acc_device_t type,
                           acc_device_property_t property) {
  LIBACC_ENTRY_POINT("acc_get_property");
  return acc_get_property(number, type, property);
}

void acc_get_property_string_h_(int number, acc_device_t type,
                                acc_device_property_t property, char* string,
                                size_t length) {
  LIBACC_ENTRY_POINT("acc_get_property_string");
  std::fill_n(string, length, ' ');
  if (const char* value = acc_get_property_string(number, type, property)) {
    std::string_view(value).copy(string, length);
  }
}

void acc_init_h_(const acc_device_t* type) {
  LIBACC_ENTRY_POINT("acc_init");
  acc_init(*type);
}

void acc_shutdown_h_(const acc_device_t* type) {
  LIBACC_ENTRY_POINT("acc_shutdown");
  acc_shutdown(*type);
}

int acc_on_device_h_(const acc_device_t* type) {
  LIBACC_ENTRY_POINT("acc_on_device");
  return acc_on_device(*type) != 0;
}

int acc_async_test_h_(const int* queue) {
  LIBACC_ENTRY_POINT("acc_async_test");
  return acc_async_test(*queue) != 0;
}

int acc_async_test_all_h_() {
  LIBACC_ENTRY_POINT("acc_async_test_all");
  return acc_async_test_all() != 0;
}

void acc_wait_h_(const int* queue) {
  LIBACC_ENTRY_POINT("acc_wait");
  acc_wait(*queue);
}

void acc_wait_async_h_(const int* queue, const int* async) {
  LIBACC_ENTRY_POINT("acc_wait_async");
  acc_wait_async(*queue, *async);
}

void acc_wait_all_h_() {
  LIBACC_ENTRY_POINT("acc_wait_all");
  acc_wait_all();
}

void acc_wait_all_async_h_(const int* async) {
  LIBACC_ENTRY_POINT("acc_wait_all_async");
  acc_wait_all_async(*async);
}

int accx_f_async_test_device_(int queue, int device) {
  LIBACC_ENTRY_POINT("acc_async_test_device");
  return acc_async_test_device(queue, device) != 0;
}

int accx_f_async_test_all_device_(int device) {
  LIBACC_ENTRY_POINT("acc_async_test_all_device");
  return acc_async_test_all_device(device) != 0;
}

int accx_f_wait_any(int count, int* queues) {
  LIBACC_ENTRY_POINT("acc_wait_any");
  return FortranIndex(acc_wait_any(count, queues));
}

int accx_f_wait_any_device(int count, int* queues, int device) {
  LIBACC_ENTRY_POINT("acc_wait_any_device");
  return FortranIndex(acc_wait_any_device(count, queues, device));
}

// The forms for -fdefault-integer-8.

void accx_f_set_device_num_64(int64_t number, acc_device_t type) {
  LIBACC_ENTRY_POINT("acc_set_device_num");
  acc_set_device_num(Narrow(number), type);
}

size_t accx_f_get_property_64(int64_t number, acc_device_t type,
                              acc_device_property_t property) {
  LIBACC_ENTRY_POINT("acc_get_property");
  return acc_get_property(Narrow(number), type, property);
}

void accx_f_get_property_string_64_(int64_t number, acc_device_t type,
                                    acc_device_property_t property,
                                    char* string, size_t length) {
  LIBACC_ENTRY_POINT("acc_get_property_string");
  acc_get_property_string_h_(Narrow(number), type, property, string, length);
}

int accx_f_async_test_64_(int64_t queue) {
  LIBACC_ENTRY_POINT("acc_async_test");
  return acc_async_test(Narrow(queue)) != 0;
}

void accx_f_wait_64(int64_t queue) {
  LIBACC_ENTRY_POINT("acc_wait");
  acc_wait(Narrow(queue));
}

void accx_f_async_wait_64(int64_t queue) {
  LIBACC_ENTRY_POINT("acc_async_wait");
  acc_wait(Narrow(queue));
}

void accx_f_wait_async_64(int64_t queue, int64_t async) {
  LIBACC_ENTRY_POINT("acc_wait_async");
  acc_wait_async(Narrow(queue), Narrow(async));
}

void accx_f_wait_all_async_64(int64_t async) {
  LIBACC_ENTRY_POINT("acc_wait_all_async");
  acc_wait_all_async(Narrow(async));
}

// Those with a device's number: "n64" has 8-byte numbers, and "q64" 8-byte
// queues as well.
#define LIBACC_WIDE_FORM(result, routine, suffix, parameters, call) \
  result accx_f_##routine##suffix parameters {                      \
    LIBACC_ENTRY_POINT("acc_" #routine);                            \
    return call;                                                    \
  }

LIBACC_WIDE_FORM(void, init_device, _n64, (int64_t device, acc_device_t type),
                 acc_init_device(Narrow(device), type))
LIBACC_WIDE_FORM(void, shutdown_device, _n64,
                 (int64_t device, acc_device_t type),
                 acc_shutdown_device(Narrow(device), type))
LIBACC_WIDE_FORM(int, async_test_device, _n64_, (int queue, int64_t device),
                 acc_async_test_device(queue, Narrow(device)) != 0)
LIBACC_WIDE_FORM(int, async_test_device, _q64_, (int64_t queue, int64_t device),
                 acc_async_test_device(Narrow(queue), Narrow(device)) != 0)
LIBACC_WIDE_FORM(int, async_test_all_device, _n64_, (int64_t device),
                 acc_async_test_all_device(Narrow(device)) != 0)
LIBACC_WIDE_FORM(void, wait_device, _n64, (int queue, int64_t device),
                 acc_wait_device(queue, Narrow(device)))
LIBACC_WIDE_FORM(void, wait_device, _q64, (int64_t queue, int64_t device),
                 acc_wait_device(Narrow(queue), Narrow(device)))
LIBACC_WIDE_FORM(void, wait_device_async, _n64,
                 (int queue, int async, int64_t device),
                 acc_wait_device_async(queue, async, Narrow(device)))
LIBACC_WIDE_FORM(void, wait_device_async, _q64,
                 (int64_t queue, int64_t async, int64_t device),
                 acc_wait_device_async(Narrow(queue), Narrow(async),
                                       Narrow(device)))
LIBACC_WIDE_FORM(void, wait_all_device, _n64, (int64_t device),
                 acc_wait_all_device(Narrow(device)))
LIBACC_WIDE_FORM(void, wait_all_device_async, _n64, (int async, int64_t device),
                 acc_wait_all_device_async(async, Narrow(device)))
LIBACC_WIDE_FORM(void, wait_all_device_async, _q64,
                 (int64_t async, int64_t device),
                 acc_wait_all_device_async(Narrow(async), Narrow(device)))
LIBACC_WIDE_FORM(int, wait_any, _n64, (int64_t count, int* queues),
                 accx_f_wait_any(Narrow(count), queues))
LIBACC_WIDE_FORM(int, wait_any_device, _n64,
                 (int64_t count, int* queues, int64_t device),
                 accx_f_wait_any_device(Narrow(count), queues, Narrow(device)))
LIBACC_WIDE_FORM(void, memcpy_d2d, _n64,
                 (Data to, Data from, int64_t bytes, int64_t to_device,
                  int64_t from_device),
                 acc_memcpy_d2d(StartOf(to), StartOf(from), ByteCount(bytes),
                                Narrow(to_device), Narrow(from_device)))
LIBACC_WIDE_FORM(void, memcpy_d2d_async, _n64,
                 (Data to, Data from, int64_t bytes, int64_t to_device,
                  int64_t from_device, int async),
                 acc_memcpy_d2d_async(StartOf(to), StartOf(from),
                                      ByteCount(bytes), Narrow(to_device),
                                      Narrow(from_device), async))
LIBACC_WIDE_FORM(void, memcpy_d2d_async, _q64,
                 (Data to, Data from, int64_t bytes, int64_t to_device,
                  int64_t from_device, int64_t async),
                 accx_f_memcpy_d2d_async_n64(to, from, bytes, to_device,
                                             from_device, Narrow(async)))

}  // extern "C"
