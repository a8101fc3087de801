// Fails each driver call of the workload in turn, in a process of its own.
// Every run must end with right results and no message, or with one message
// from libacc and a failure status: never a crash, a hang or a wrong result.

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/faults/workload.h"
#include "tests/stand_in/program.h"

// From cuda.h.
enum { kOutOfMemory = 2, kIllegalAddress = 700, kUnknownError = 999 };

enum { kSecondsUntilHung = 20 };

struct Outcome {
  int status;
  char output[1 << 14];
};

static struct rlimit open_files;

static void allow_files(void) { setrlimit(RLIMIT_NOFILE, &open_files); }

// Reading debug information for the message would take most of each run. Files
// come back at exit, in time for the driver's report.
static void forbid_files(void) {
  CHECK(getrlimit(RLIMIT_NOFILE, &open_files) == 0);
  CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, open_files.rlim_max}) ==
        0);
  atexit(allow_files);
}

// The parent never starts libacc, so each child starts afresh.
static void run_child(struct StandInFault fault, struct Outcome* outcome) {
  int pipe_ends[2];
  CHECK(pipe(pipe_ends) == 0);
  fflush(NULL);
  const pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    dup2(pipe_ends[1], STDERR_FILENO);
    alarm(kSecondsUntilHung);
    setenv("STAND_IN_REPORT", "/dev/stderr", 1);
    STAND_IN(inject)(fault);
    forbid_files();
    run_workload();
    exit(EXIT_SUCCESS);
  }
  close(pipe_ends[1]);
  FILE* const output = fdopen(pipe_ends[0], "r");
  const size_t room = sizeof outcome->output - 1;
  outcome->output[fread(outcome->output, 1, room, output)] = '\0';
  fclose(output);
  CHECK(waitpid(child, &outcome->status, 0) == child);
}

static int occurrences(const char* text, const char* word) {
  int count = 0;
  for (; (text = strstr(text, word)) != NULL; ++text) ++count;
  return count;
}

// What is wrong with the way that a run ended, or null.
static const char* complaint(const struct Outcome* outcome) {
  if (WIFSIGNALED(outcome->status)) {
    return WTERMSIG(outcome->status) == SIGALRM ? "a hang" : "a crash";
  }
  if (strstr(outcome->output, "stand-in driver:") != NULL) {
    return "a misuse of the driver";
  }
  const int status = WEXITSTATUS(outcome->status);
  const int messages = occurrences(outcome->output, "libacc: error: ");
  if (status == EXIT_SUCCESS && messages == 0) return NULL;
  if (status == EXIT_FAILURE && messages == 1) return NULL;
  return "an exit status that doesn't match its messages";
}

// Goes on until the workload ends before the call that was to fail.
// Returns the number of runs in which a call failed.
static int fail_each(struct StandInFault fault) {
  static struct Outcome outcome;
  int bad_runs = 0;
  int errors = 0;
  for (fault.call = 1; bad_runs < 5; ++fault.call) {
    run_child(fault, &outcome);
    const char* const wrong = complaint(&outcome);
    if (wrong != NULL) {
      printf("Failing call %d gave %s:\n%s\n", (int)fault.call, wrong,
             outcome.output);
      ++bad_runs;
    }
    if (strstr(outcome.output, "\ninjected_faults 0\n") != NULL) break;
    errors += outcome.status != 0;
  }
  printf("%d runs, %d ended in an error\n", (int)fault.call, errors);
  fflush(stdout);
  CHECK(bad_runs == 0 && outcome.status == 0);
  return (int)fault.call - 1;
}

static void fails_once(void) {
  CHECK(fail_each((struct StandInFault){.times = 1, .code = kUnknownError}) >
        0);
}

static void poisons_the_context(void) {
  CHECK(fail_each((struct StandInFault){.times = 1, .code = kIllegalAddress}) >
        0);
}

// From some call on, the function finds no memory.
static void finds_no_memory(void) {
  const char* const functions[] = {"cuMemAlloc", "cuMemHostAlloc",
                                   "cuStreamCreate", "cuEventCreate"};
  int runs = 0;
  for (size_t i = 0; i < sizeof functions / sizeof *functions; ++i) {
    runs += fail_each(
        (struct StandInFault){.function = functions[i], .code = kOutOfMemory});
  }
  CHECK(runs > 0);
}

int main(int argc, char** argv) {
  const struct Case cases[] = {
      CASE(fails_once), CASE(poisons_the_context), CASE(finds_no_memory), {0}};
  STAND_IN(reset)();  // Loads the driver once for all children.
  return run_case(cases, argc, argv);
}
