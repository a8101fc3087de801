/* Shared by the C/C++ cases. expect_error() runs a
   function in a child, which must end with an error (no crash) whose stderr the
   caller then inspects. Call it before any OpenACC call in the parent, and use
   static or pre-allocated data. */
#include <openacc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/check.h"

static char message[1 << 16];
static inline void expect_error(void (*body)(void)) {
  int fd[2], status;
  CHECK(pipe(fd) == 0);
  pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    dup2(fd[1], 2);
    body();
    _exit(0);
  }
  close(fd[1]);
  size_t len = 0;
  for (ssize_t n;
       (n = read(fd[0], message + len, sizeof message - 1 - len)) > 0;)
    len += n;
  close(fd[0]);
  waitpid(child, &status, 0);
  fprintf(stderr, "runtime said: %s\n", message);
  int ended_with_error = WIFEXITED(status) ? WEXITSTATUS(status) != 0
                                           : WTERMSIG(status) == SIGABRT;
  CHECK(ended_with_error);
}
static inline int says_address(const void* p) {
  char s[32];
  snprintf(s, sizeof s, "%p", p);
  return strstr(message, s) != NULL;
}
static inline int says_number(size_t n) {
  char s[32];
  snprintf(s, sizeof s, "%zu", n);
  return strstr(message, s) != NULL;
}
/* A range counts as named by start + byte count, or by start + end. */
static inline int says_range(const void* p, size_t n) {
  return says_address(p) &&
         (says_number(n) || says_address((const char*)p + n));
}
