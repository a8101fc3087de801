// Runs cases in child processes, so that each meets a runtime that has not
// started, and may end it. The parent makes no OpenACC call.

#ifndef TESTS_SUPPORT_CHILDREN_H_
#define TESTS_SUPPORT_CHILDREN_H_

#include <fnmatch.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/check.h"

struct Ending {
  int status;  // Negative for a signal.
  char output[1 << 14];
};

static inline struct Ending run_in_child(void (*run)(void)) {
  enum { kSecondsForAHang = 60 };
  FILE* const log = tmpfile();
  CHECK(log != NULL);
  fflush(NULL);
  const pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    dup2(fileno(log), STDOUT_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    alarm(kSecondsForAHang);
    run();
    exit(EXIT_SUCCESS);
  }
  int status = 0;
  CHECK(waitpid(child, &status, 0) == child);
  struct Ending ending = {
      WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), ""};
  CHECK(pread(fileno(log), ending.output, sizeof ending.output - 1, 0) >= 0);
  fclose(log);
  return ending;
}

struct Expectation {
  const char* name;
  void (*run)(void);
  int status;
  const char* output;  // A shell pattern for all of it.
};

#define ENDS(function, status, output) \
  { #function, function, status, output }
#define PASSES(function) ENDS(function, 0, "")
#define REFUSED(function, words) ENDS(function, 1, "libacc: error: *" words "*")

static inline int count_errors(const char* output) {
  int count = 0;
  for (; (output = strstr(output, "libacc: error: ")) != NULL; ++output)
    ++count;
  return count;
}

static inline int is_met(struct Expectation expected) {
  const struct Ending ending = run_in_child(expected.run);
  const int met = ending.status == expected.status &&
                  fnmatch(expected.output, ending.output, 0) == 0 &&
                  count_errors(ending.output) <= 1;
  printf("%s %s: status %d\n%s", met ? "ok" : "FAILED", expected.name,
         ending.status, ending.output);
  return met;
}

// Returns an exit status. The list ends with an empty entry.
static inline int check_each(const struct Expectation* list) {
  int status = EXIT_SUCCESS;
  for (; list->name != NULL; ++list) {
    if (!is_met(*list)) status = EXIT_FAILURE;
  }
  return status;
}

#endif  // TESTS_SUPPORT_CHILDREN_H_
