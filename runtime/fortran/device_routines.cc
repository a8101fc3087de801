// The routines on devices and queues, under the symbols of GCC's module
// (acc_*_h_) and of libacc's (accx_f_*). A logical result must be 0 or 1.

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "include/openacc.h"
#include "runtime/base/call_site.h"
#include "runtime/process/error.h"

namespace {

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

}  // extern "C"
