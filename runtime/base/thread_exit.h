#ifndef RUNTIME_BASE_THREAD_EXIT_H_
#define RUNTIME_BASE_THREAD_EXIT_H_

#include <pthread.h>

#include <optional>

namespace libacc {

// Calls kCleanUp(object) when the calling thread ends, but not when the process
// does. A thread has one object for each kCleanUp: the latest.
//
// A thread_local object with a destructor won't do. The main thread's are gone
// before its exit handlers run, and those may still call libacc.
template <void (*kCleanUp)(void*)>
void AtThreadExit(void* object) {
  static const auto key = []() -> std::optional<pthread_key_t> {
    pthread_key_t created{};
    if (pthread_key_create(&created, kCleanUp) != 0) return std::nullopt;
    return created;
  }();
  // If the program has used up all keys, the object leaks.
  if (key.has_value()) pthread_setspecific(*key, object);
}

}  // namespace libacc

#endif  // RUNTIME_BASE_THREAD_EXIT_H_
