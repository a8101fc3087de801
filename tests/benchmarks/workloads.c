/* Shapes of work that the yardstick lacks: a ragged mesh, copies of every size,
   overlapping queues, and a whole short process. Standard OpenACC, so one
   binary runs on any runtime. Each case checks its results and prints
   "NAME MEDIAN UNIT"; lower is better. Usage: workloads [--small] */

#include <openacc.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

#include "tests/support/check.h"

extern char** environ;

enum { kRuns = 3 };

/* After one run to warm up. */
struct timings {
  double seconds[1 + kRuns];
};

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static int ascending(const void* a, const void* b) {
  const double difference = *(const double*)a - *(const double*)b;
  return (difference > 0) - (difference < 0);
}

static void report(const char* name, struct timings timings) {
  qsort(timings.seconds + 1, kRuns, sizeof(double), ascending);
  printf("%-18s %12.3f us\n", name, 1e6 * timings.seconds[1 + kRuns / 2]);
  fflush(stdout);
}

/* ---- A mesh whose cells have from 1 to 600 neighbours -------------------- */

struct cell {
  int degree;
  int* neighbours;
  double* weights;
};

static struct cell* make_mesh(int count) {
  struct cell* cells = calloc(count, sizeof *cells);
  unsigned seed = 1;
  for (int c = 0; c < count; c++) {
    const int degree = 1 + rand_r(&seed) % (c % 50 == 0 ? 600 : 12);
    cells[c] = (struct cell){degree, calloc(degree, sizeof(int)),
                             calloc(degree, sizeof(double))};
    for (int k = 0; k < degree; k++) {
      cells[c].neighbours[k] = rand_r(&seed) % count;
    }
  }
  return cells;
}

static void relax_mesh(struct cell* cells, int count, int sweeps) {
  acc_copyin(cells, count * sizeof *cells);
  for (struct cell* c = cells; c < cells + count; c++) {
    acc_copyin(c->neighbours, c->degree * sizeof(int));
    acc_copyin(c->weights, c->degree * sizeof(double));
    acc_attach((void**)&c->neighbours);
    acc_attach((void**)&c->weights);
  }
  for (int sweep = 0; sweep < sweeps; sweep++) {
#pragma acc parallel loop present(cells[0:count])
    for (int c = 0; c < count; c++) {
#pragma acc loop seq
      for (int k = 0; k < cells[c].degree; k++) {
        cells[c].weights[k] += cells[cells[c].neighbours[k]].degree;
      }
    }
  }
  for (struct cell* c = cells; c < cells + count; c++) {
    acc_detach((void**)&c->neighbours);
    acc_detach((void**)&c->weights);
    acc_delete(c->neighbours, c->degree * sizeof(int));
    acc_copyout(c->weights, c->degree * sizeof(double));
  }
  acc_delete(cells, count * sizeof *cells);
}

static void ragged_mesh(int count) {
  enum { kSweeps = 10 };
  struct cell* cells = make_mesh(count);
  struct timings timings;
  for (int run = 0; run <= kRuns; run++) {
    const double start = now();
    relax_mesh(cells, count, kSweeps);
    timings.seconds[run] = now() - start;
  }
  for (struct cell* c = cells; c < cells + count; c++) {
    for (int k = 0; k < c->degree; k++) {
      CHECK(c->weights[k] ==
            (1 + kRuns) * kSweeps * cells[c->neighbours[k]].degree);
    }
    free(c->neighbours);
    free(c->weights);
  }
  free(cells);
  report("ragged_mesh", timings);
}

/* ---- Updates of ordinary memory ------------------------------------------ */

static void time_copies(const char* label, size_t count) {
  const size_t bytes = count * sizeof(long);
  const int repeats = bytes > 1 << 20 ? 1 : bytes > 1 << 16 ? 20 : 200;
  long* data = malloc(bytes);
  long fence = 0;
  CHECK(data != NULL);
  for (size_t i = 0; i < count; i++) data[i] = (long)i + 1;
  struct timings up, down;
#pragma acc data create(data[0:count]) copyin(fence)
  {
    for (int run = 0; run <= kRuns; run++) {
      const double start = now();
      for (int i = 0; i < repeats; i++) {
        acc_update_device(data, bytes);
        /* A runtime may put off an upload, so a kernel is timed with it. */
#pragma acc parallel num_gangs(1) present(fence)
        fence++;
      }
      up.seconds[run] = (now() - start) / repeats;
    }
    memset(data, 0, bytes);
    for (int run = 0; run <= kRuns; run++) {
      down.seconds[run] = 0;
      for (int i = 0; i < repeats; i++) {
        /* Without a kernel in between, a runtime may know the bytes already. */
#pragma acc parallel num_gangs(1) present(fence)
        fence++;
        const double start = now();
        acc_update_self(data, bytes);
        down.seconds[run] += (now() - start) / repeats;
      }
    }
  }
  for (size_t i = 0; i < count; i++) CHECK(data[i] == (long)i + 1);
  free(data);
  char name[32];
  snprintf(name, sizeof name, "upload_%s", label);
  report(name, up);
  snprintf(name, sizeof name, "download_%s", label);
  report(name, down);
}

static void copies(size_t most_bytes) {
  static const struct {
    const char* label;
    size_t bytes;
  } kSizes[] = {{"8B", 8},           {"1KiB", 1 << 10},   {"64KiB", 1 << 16},
                {"256KiB", 1 << 18}, {"1MiB", 1 << 20},   {"4MiB", 1 << 22},
                {"16MiB", 1 << 24},  {"128MiB", 1 << 27}, {"1GiB", 1 << 30}};
  for (size_t i = 0; i < sizeof kSizes / sizeof *kSizes; i++) {
    if (kSizes[i].bytes > most_bytes) break;
    time_copies(kSizes[i].label, kSizes[i].bytes / sizeof(long));
  }
}

/* ---- Chunks that go up, are worked on and come down, on two queues ------- */

static void two_queues(int chunk) {
  enum { kChunks = 16, kRounds = 64 };
  const int count = kChunks * chunk;
  double* data = calloc(count, sizeof *data);
  for (int i = 0; i < count; i++) data[i] = i;
  struct timings timings;
#pragma acc data create(data[0:count])
  for (int run = 0; run <= kRuns; run++) {
    const double start = now();
    for (int c = 0; c < kChunks; c++) {
      double* part = data + c * chunk;
      const int queue = 1 + c % 2;
#pragma acc update device(part[0:chunk]) async(queue)
#pragma acc parallel loop present(part[0:chunk]) async(queue)
      for (int i = 0; i < chunk; i++) {
#pragma acc loop seq
        for (int round = 0; round < kRounds; round++) part[i] += 0.5;
      }
#pragma acc update self(part[0:chunk]) async(queue)
    }
#pragma acc wait
    timings.seconds[run] = now() - start;
  }
  for (int i = 0; i < count; i++) {
    CHECK(data[i] == i + 0.5 * kRounds * (1 + kRuns));
  }
  free(data);
  report("two_queues", timings);
}

/* ---- A process that runs one kernel, from its start to its end ----------- */

static void one_kernel(void) {
  int squares[32];
#pragma acc parallel loop copyout(squares)
  for (int i = 0; i < 32; i++) squares[i] = i * i;
  CHECK(squares[31] == 961);
}

static void start_up(char* program) {
  char* arguments[] = {program, "--one-kernel", NULL};
  struct timings timings = {{0}};
  /* This process has warmed the caches up. */
  for (int run = 1; run <= kRuns; run++) {
    const double start = now();
    pid_t child;
    int status;
    CHECK(posix_spawn(&child, "/proc/self/exe", NULL, NULL, arguments,
                      environ) == 0);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    timings.seconds[run] = now() - start;
  }
  report("start_up", timings);
}

int main(int argc, char** argv) {
  const char* option = argc > 1 ? argv[1] : "";
  one_kernel();
  if (strcmp(option, "--one-kernel") == 0) return 0;
  CHECK(acc_get_device_type() != acc_device_host);
  const int small = strcmp(option, "--small") == 0;
  ragged_mesh(small ? 40 : 2000);
  copies(small ? 1 << 16 : 1 << 30);
  two_queues(small ? 32 : 1 << 19);
  start_up(argv[0]);
  return 0;
}
