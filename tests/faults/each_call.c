// Fails each driver call of the workload in turn, in a process of its own.
// Every run must end with right results and no message, or with one message
// from libacc and a failure status: never a crash, a hang or a wrong result.

#include <signal.h>
#include <sys/resource.h>

#include "tests/faults/workload.h"
#include "tests/stand_in/program.h"
#include "tests/support/cases.h"
#include "tests/support/children.h"

// From cuda.h.
enum { kOutOfMemory = 2, kIllegalAddress = 700, kUnknownError = 999 };

static struct StandInFault fault;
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

static void run_with_fault(void) {
  setenv("STAND_IN_REPORT", "/dev/stderr", 1);
  STAND_IN(inject)(fault);
  forbid_files();
  run_workload();
}

// What is wrong with the way that a run ended, or null.
static const char* complaint(const struct Ending* ending) {
  if (ending->status < 0) {
    return ending->status == -SIGALRM ? "a hang" : "a crash";
  }
  if (strstr(ending->output, "stand-in driver:") != NULL) {
    return "a misuse of the driver";
  }
  const int messages = count_errors(ending->output);
  if (ending->status == EXIT_SUCCESS && messages == 0) return NULL;
  if (ending->status == EXIT_FAILURE && messages == 1) return NULL;
  return "an exit status that doesn't match its messages";
}

// Goes on until the workload ends before the call that was to fail.
// Returns the number of runs in which a call failed.
static int fail_each(struct StandInFault first) {
  int faulty_runs = 0;
  int errors = 0;
  fault = first;
  for (fault.call = 1;; ++fault.call) {
    const struct Ending ending = run_in_child(run_with_fault);
    const char* const wrong = complaint(&ending);
    if (wrong != NULL) {
      printf("Failing call %d gave %s:\n%s\n", (int)fault.call, wrong,
             ending.output);
    }
    CHECK(wrong == NULL);
    if (strstr(ending.output, "\ninjected_faults 0\n") != NULL) {
      CHECK(ending.status == EXIT_SUCCESS);
      break;
    }
    ++faulty_runs;
    errors += ending.status != EXIT_SUCCESS;
  }
  printf("%d faults, %d ended in an error\n", faulty_runs, errors);
  return faulty_runs;
}

CASE(fails_once) {
  CHECK(fail_each((struct StandInFault){.times = 1, .code = kUnknownError}) >
        0);
}

CASE(poisons_the_context) {
  CHECK(fail_each((struct StandInFault){.times = 1, .code = kIllegalAddress}) >
        0);
}

// From some call on, the function finds no memory.
CASE(finds_no_memory) {
  const char* const functions[] = {"cuMemAlloc", "cuMemHostAlloc",
                                   "cuStreamCreate", "cuEventCreate"};
  int runs = 0;
  for (size_t i = 0; i < sizeof functions / sizeof *functions; ++i) {
    runs += fail_each(
        (struct StandInFault){.function = functions[i], .code = kOutOfMemory});
  }
  CHECK(runs > 0);
}

// Loads the driver once for all children.
__attribute__((constructor)) static void load_driver(void) {
  STAND_IN(reset)();
}
