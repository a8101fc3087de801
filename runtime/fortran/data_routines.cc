// The routines that take (data_arg) or (data_arg, bytes), under the symbols of
// GCC's module (acc_*_h_) and of libacc's (accx_f_*).

#include <atomic>

#include "absl/strings/str_cat.h"
#include "include/accx.h"
#include "include/openacc.h"
#include "runtime/base/call_site.h"
#include "runtime/fortran/argument.h"
#include "runtime/fortran/decode.h"
#include "runtime/gcc/declared_lifetimes.h"
#include "runtime/process/error.h"
#include "runtime/trace/output.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

using Routine = void(void* data, size_t bytes, int async);

// Unlike C's acc_copyin this hands out no device address, which leaves the
// runtime free to batch the copy.
template <accx_action kAction>
void Enter(void* data, size_t bytes, int async) {
  const accx_clause clause{
      .action = kAction, .data = data, .element_size = bytes};
  const accx_directive directive{&clause, 1, async};
  accx_enter_data(&directive);
}

// An empty array is valid, so this can't be an error.
void WarnIfAssumedSize(const FortranArgument& argument) {
  static constinit std::atomic_flag warned;
  if (!argument.may_be_assumed_size() || warned.test_and_set()) return;
  Report(absl::StrCat("warning: ", Describe(CallScope::Current()),
                      ": the array is empty or of assumed size, so nothing is "
                      "done. For an assumed-size array, pass `bytes` too"));
}

template <Routine kRoutine>
void OnContiguous(const FortranArgument& argument, int async) {
  WarnIfAssumedSize(argument);
  OrFail(argument.CheckContiguous());
  kRoutine(argument.data(), argument.Bytes(), async);
}

// An update may be the first use of a module's `declare create` array.
void CreateIfDeclared(void* data, size_t bytes, bool is_upload) {
  ThreadState& thread = gcc::BeginDirective();
  if (data != nullptr && bytes != 0 && !thread.device().shares_memory()) {
    gcc::CreateIfDeclared(
        thread, HostAddress(data),
        is_upload ? Direction::kToDevice : Direction::kToHost);
  }
}

template <Routine kRoutine>
void UpdateBytes(void* data, size_t bytes, int async) {
  CreateIfDeclared(data, bytes, kRoutine == acc_update_device_async);
  kRoutine(data, bytes, async);
}

template <accx_action kAction>
void UpdateSection(const FortranArgument& argument, int async) {
  WarnIfAssumedSize(argument);
  OrFail(argument.CheckElementSize());
  CreateIfDeclared(argument.data(), argument.Bytes(), kAction == accx_device);
  const accx_clause clause = argument.ToClause(kAction);
  const accx_directive directive{&clause, 1, async};
  accx_update(&directive);
}

int IsPresent(const FortranArgument& argument) {
  const auto [begin, bytes] = argument.Enclose();
  return acc_is_present(begin, bytes) != 0;
}

}  // namespace

// These three define symbols that differ only in how the arguments arrive.
// `on_bytes` is a Routine; `on_argument` takes a FortranArgument and a queue.
// What follows `async` is the parameter that it comes from, if there is one.
#define LIBGOMP_FORMS(name, on_bytes, on_argument, async, ...)               \
  void acc_##name##_32_h_(void* data,                                        \
                          const int32_t* bytes __VA_OPT__(, ) __VA_ARGS__) { \
    LIBACC_ENTRY_POINT("acc_" #name);                                        \
    on_bytes(data, ByteCount(*bytes), async);                                \
  }                                                                          \
  void acc_##name##_64_h_(void* data,                                        \
                          const int64_t* bytes __VA_OPT__(, ) __VA_ARGS__) { \
    LIBACC_ENTRY_POINT("acc_" #name);                                        \
    on_bytes(data, ByteCount(*bytes), async);                                \
  }                                                                          \
  void acc_##name##_array_h_(const GfortranDescriptor* data __VA_OPT__(, )   \
                                 __VA_ARGS__) {                              \
    LIBACC_ENTRY_POINT("acc_" #name);                                        \
    on_argument(FortranArgument::FromContiguous(*data), async);              \
  }

#define LIBACC_FORMS(name, on_bytes, on_argument, async, ...)              \
  void accx_f_##name##_32(const CFI_cdesc_t* data,                         \
                          int32_t bytes __VA_OPT__(, ) __VA_ARGS__) {      \
    LIBACC_ENTRY_POINT("acc_" #name);                                      \
    on_bytes(StartOf(data), ByteCount(bytes), async);                      \
  }                                                                        \
  void accx_f_##name##_64(const CFI_cdesc_t* data,                         \
                          int64_t bytes __VA_OPT__(, ) __VA_ARGS__) {      \
    LIBACC_ENTRY_POINT("acc_" #name);                                      \
    on_bytes(StartOf(data), ByteCount(bytes), async);                      \
  }                                                                        \
  void accx_f_##name(const CFI_cdesc_t* data __VA_OPT__(, ) __VA_ARGS__) { \
    LIBACC_ENTRY_POINT("acc_" #name);                                      \
    on_argument(FortranArgument::FromC(data), async);                      \
  }

#define ALL_FORMS(name, on_bytes, on_argument)                                 \
  LIBGOMP_FORMS(name, on_bytes, on_argument, acc_async_sync)                   \
  LIBACC_FORMS(name, on_bytes, on_argument, acc_async_sync)                    \
  LIBGOMP_FORMS(name##_async, on_bytes, on_argument, *async, const int* async) \
  LIBACC_FORMS(name##_async, on_bytes, on_argument, async, int async)

#define CONTIGUOUS_ROUTINE(name, routine) \
  ALL_FORMS(name, routine, OnContiguous<routine>)
#define OLD_NAME(forms, name, routine) \
  forms(name, routine, OnContiguous<routine>, acc_async_sync)

extern "C" {

// clang-format off
CONTIGUOUS_ROUTINE(copyin, Enter<accx_copyin>)
CONTIGUOUS_ROUTINE(create, Enter<accx_create>)
CONTIGUOUS_ROUTINE(copyout, acc_copyout_async)
CONTIGUOUS_ROUTINE(copyout_finalize, acc_copyout_finalize_async)
CONTIGUOUS_ROUTINE(delete, acc_delete_async)
CONTIGUOUS_ROUTINE(delete_finalize, acc_delete_finalize_async)
ALL_FORMS(update_device, UpdateBytes<acc_update_device_async>,
          UpdateSection<accx_device>)
ALL_FORMS(update_self, UpdateBytes<acc_update_self_async>,
          UpdateSection<accx_self>)
OLD_NAME(LIBGOMP_FORMS, present_or_copyin, Enter<accx_copyin>)
OLD_NAME(LIBGOMP_FORMS, present_or_create, Enter<accx_create>)
OLD_NAME(LIBACC_FORMS, present_or_copyin, Enter<accx_copyin>)
OLD_NAME(LIBACC_FORMS, present_or_create, Enter<accx_create>)
OLD_NAME(LIBACC_FORMS, pcopyin, Enter<accx_copyin>)
OLD_NAME(LIBACC_FORMS, pcreate, Enter<accx_create>)
// clang-format on

int acc_is_present_32_h_(void* data, const int32_t* bytes) {
  LIBACC_ENTRY_POINT("acc_is_present");
  return acc_is_present(data, ByteCount(*bytes)) != 0;
}

int acc_is_present_64_h_(void* data, const int64_t* bytes) {
  LIBACC_ENTRY_POINT("acc_is_present");
  return acc_is_present(data, ByteCount(*bytes)) != 0;
}

int acc_is_present_array_h_(const GfortranDescriptor* data) {
  LIBACC_ENTRY_POINT("acc_is_present");
  return IsPresent(FortranArgument::FromContiguous(*data));
}

int accx_f_is_present_32_(const GfortranDescriptor* data, int32_t bytes) {
  LIBACC_ENTRY_POINT("acc_is_present");
  return acc_is_present(data->data, ByteCount(bytes)) != 0;
}

int accx_f_is_present_64_(const GfortranDescriptor* data, int64_t bytes) {
  LIBACC_ENTRY_POINT("acc_is_present");
  return acc_is_present(data->data, ByteCount(bytes)) != 0;
}

int accx_f_is_present_(const GfortranDescriptor* data) {
  LIBACC_ENTRY_POINT("acc_is_present");
  return IsPresent(
      FortranArgument::FromStrided(*data, data->element_size, data->span));
}

}  // extern "C"
}  // namespace libacc
