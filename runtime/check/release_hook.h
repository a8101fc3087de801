// How libacc_check.so, which replaces free, tells libacc of freed memory.
// libacc itself never replaces a function of the C library.

#ifndef RUNTIME_CHECK_RELEASE_HOOK_H_
#define RUNTIME_CHECK_RELEASE_HOOK_H_

#include <cstddef>

extern "C" {

// Called before the memory goes, with the name and the return address of the
// call that releases it. It is not called for what it frees itself.
using LibaccReleaseHook = void (*)(void* begin, size_t bytes,
                                   const char* function,
                                   const void* return_address);

// The version is part of the name, since the two libraries may differ in age.
void libacc_check_set_hook_v1(LibaccReleaseHook hook);
}

#endif  // RUNTIME_CHECK_RELEASE_HOOK_H_
