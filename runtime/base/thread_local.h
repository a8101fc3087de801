#ifndef RUNTIME_BASE_THREAD_LOCAL_H_
#define RUNTIME_BASE_THREAD_LOCAL_H_

// For the few variables that every call touches: one load instead of a call to
// __tls_get_addr. When libacc is opened late, all its thread-local storage must
// then fit the loader's reserve of 512 bytes; tests/exports checks that it
// does.
#define LIBACC_HOT_THREAD_LOCAL \
  __attribute__((tls_model("initial-exec"))) thread_local

#endif  // RUNTIME_BASE_THREAD_LOCAL_H_
