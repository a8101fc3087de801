/* Sixteen threads on shared data, spread over all the devices of the current
   type. The argument names a case. The threads synchronise only through
   barriers and mutexes, which TSan sees. */

#include <accx.h>
#include <openacc.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/check.h"

enum { kThreads = 16, kRounds = 60, kSmall = 40, kLarge = 100000 };

static pthread_barrier_t barrier;
static acc_device_t device_type;
static int device_count;

static void Meet(void) { pthread_barrier_wait(&barrier); }
static int DeviceOf(int thread) { return thread % device_count; }

static void Fill(int* data, int count, int base) {
  for (int i = 0; i < count; ++i) data[i] = base + i;
}

/* Looks at a few elements of present data, the last among them. */
static int DeviceHolds(const int* data, int count, int base) {
  int wrong = 0;
#pragma acc parallel num_gangs(1) present(data[0:count]) copy(wrong)
  for (int i = count - 1; i >= 0; i -= 1 + count / 8)
    wrong += data[i] != base + i;
  return wrong == 0;
}

/* ---- All threads enter one range ----------------------------------------- */

static int shared[kLarge];

/* Whoever finds the data present must also find that it has arrived. */
static void SameRange(int thread) {
  for (int round = 0; round < kRounds; ++round) {
    const int count = round % 2 ? kSmall : kLarge;
    if (thread == 0) Fill(shared, count, round);
    Meet();
    if (thread % 8 < 2) {
#pragma acc enter data copyin(shared[0:count])
    } else if (thread % 8 < 4) {
#pragma acc data copyin(shared[0:count])
      acc_create_async(shared, count * sizeof(int), acc_async_sync);
    } else {
      int last = -1;
      int* device = acc_copyin(shared, count * sizeof(int));
      acc_memcpy_from_device(&last, device + count - 1, sizeof last);
      CHECK(last == round + count - 1);
    }
    CHECK(DeviceHolds(shared, count, round));
    /* Without this meeting, the range comes and goes under the others. */
    if (round % 3 == 0) {
      Meet();
      size_t structured = 0, dynamic = 0;
      CHECK(accx_get_counts(shared, &structured, &dynamic));
      CHECK(structured == 0 && dynamic == (size_t)(kThreads / device_count));
      Meet();
    }
#pragma acc exit data delete(shared[0:count])
    Meet();
    CHECK(!acc_is_present(shared, sizeof(int)));
  }
}

/* ---- All threads copy one variable in and out ---------------------------- */

static int counters[kThreads];
static int tallies[kThreads][kLarge / 10];

/* An increment is lost if a copy in overtakes another thread's copy out. */
static void SameVariable(int thread) {
  int* counter = &counters[DeviceOf(thread)];
  int* tally = tallies[DeviceOf(thread)];
  const int count = sizeof tallies[0] / sizeof(int);
  const int own = count - 1 - thread;
  Meet();
  for (int round = 0; round < 3 * kRounds; ++round) {
    if ((round + thread) % 3 == 0) {
      /* Now the variable is in the table; otherwise it may travel with the
         launch. */
#pragma acc data copy(counter[0:1])
#pragma acc parallel num_gangs(1) present(counter[0:1])
#pragma acc atomic update
      ++counter[0];
    } else {
#pragma acc parallel num_gangs(1) copy(counter[0:1])
#pragma acc atomic update
      ++counter[0];
    }
#pragma acc parallel num_gangs(1) copy(tally[0:count])
    ++tally[own];
  }
  Meet();
  CHECK(*counter == 3 * kRounds * kThreads / device_count);
  CHECK(tally[own] == 3 * kRounds);
}

/* ---- Each thread attaches its own data to one parent --------------------- */

static struct Parent {
  struct {
    int* data;
    int seen;
  } slots[kThreads];
} parent;

/* acc_copyin would hand the device address out, which ends the batching. */
static void EnterParent(void) {
  acc_copyin_async(&parent, sizeof parent, acc_async_sync);
}

static void SharedParent(int thread) {
  int own[kSmall];
  parent.slots[thread].data = own;
  Meet();
  for (int round = 0; round < kRounds; ++round) {
    int** pointer = &parent.slots[thread].data;
    const int queue = round % 2 ? acc_async_sync : thread % 5;
    Fill(own, kSmall, round * thread);
    /* The parent comes first, or late, or is there from another thread. */
    if (round % 3 == 0) EnterParent();
#pragma acc enter data copyin(own) async(queue)
    acc_attach((void**)pointer);
    if (round % 3 != 0) {
      EnterParent();
      /* If the attach found another thread's copy, it has ended with that. */
      acc_attach((void**)pointer);
    }
#pragma acc parallel loop present(parent) async(queue)
    for (int i = 0; i < kSmall; ++i) ++parent.slots[thread].data[i];
    acc_wait(queue);
    CHECK(own[0] == round * thread);
    acc_detach_finalize((void**)pointer);
#pragma acc exit data copyout(own) delete(parent)
    for (int i = 0; i < kSmall; ++i) CHECK(own[i] == round * thread + i + 1);
  }
  Meet();
  CHECK(!acc_is_present(&parent, 1));
}

/* ---- Lookups while the table changes ------------------------------------- */

enum { kCells = 400 };
static int cells[kCells][kThreads];

/* Half the threads look their cells up. The others add and remove the cells in
   between, which splits and merges the index under them. */
static void Lookups(int thread) {
  const int looks = thread / device_count % 2;
  void* addresses[kCells];
  for (int round = 0; round < kRounds / 6; ++round) {
    for (int i = 0; i < kCells; ++i) {
      int* cell = &cells[i][thread];
      if (!looks || round == 0) addresses[i] = acc_create(cell, sizeof *cell);
      CHECK(acc_is_present(cell, sizeof *cell));
      CHECK(acc_deviceptr(cell) == addresses[i]);
      CHECK(acc_hostptr(addresses[i]) == cell);
    }
    for (int i = 0; !looks && i < kCells; ++i) {
      acc_delete(&cells[i][thread], sizeof(int));
      CHECK(acc_deviceptr(&cells[i][thread]) == NULL);
    }
    sched_yield();
  }
}

/* ---- Shutdown among running threads -------------------------------------- */

/* The last device is shut down again and again. That ends the lifetime of its
   data, so a round that overlaps a shutdown need only survive; it uses nothing
   that is an error on absent data. Every other round must be right, and so must
   every round on another device. */
static struct {
  pthread_mutex_t mutex;
  long begun, ended; /* Shutdowns. */
} shutdowns = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static long Advance(long* count, int step) {
  pthread_mutex_lock(&shutdowns.mutex);
  const long value = *count += step;
  pthread_mutex_unlock(&shutdowns.mutex);
  return value;
}

static int RunRound(int* own, int count, int base, int queue) {
  Fill(own, count, base);
#pragma acc enter data copyin(own[0:count])
#pragma acc data copy(own[0:count])
  {
#pragma acc parallel num_gangs(1) copy(own[0:count])
    own[count - 1] += 1;
#pragma acc parallel num_gangs(1) create(own[0:count]) async(queue)
    own[0] += 2;
#pragma acc update self(own[0:1]) if_present
  }
#pragma acc exit data copyout(own[0:count])
  return own[0] == base + 2 && own[count - 1] == base + count &&
         !acc_is_present(own, 1);
}

static void Shutdown(int thread) {
  const int doomed = device_count - 1;
  int* own = malloc(kLarge * sizeof *own);
  for (int round = 0; round < kRounds; ++round) {
    /* The last rounds are sure to be undisturbed. */
    const int is_calm = round >= kRounds - 4;
    if (round == kRounds - 4) Meet();
    if (!is_calm && (round * 7 + thread) % 64 == 0) {
      Advance(&shutdowns.begun, 1);
      acc_shutdown_device(doomed, device_type);
      Advance(&shutdowns.ended, 1);
    }
    if ((round + thread) % 16 == 0) {
      /* It also makes that device current. */
      acc_init_device(doomed, device_type);
      acc_set_device_num(DeviceOf(thread), device_type);
    }
    const long ended_before = Advance(&shutdowns.ended, 0);
    const int is_right =
        RunRound(own, round % 8 ? kSmall : kLarge, round + thread, thread % 3);
    const int is_disturbed = DeviceOf(thread) == doomed &&
                             Advance(&shutdowns.begun, 0) != ended_before;
    CHECK(is_right || is_disturbed);
    CHECK(acc_get_device_num(device_type) == DeviceOf(thread));
  }
  free(own);
}

/* -------------------------------------------------------------------------- */

static void (*body)(int thread);

static void* Start(void* argument) {
  const int thread = (int)(size_t)argument;
  /* The threads race to open the devices. */
  Meet();
  acc_set_device_num(DeviceOf(thread), device_type);
  body(thread);
  return NULL;
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*body)(int thread);
  } kCases[] = {{"same_range", SameRange},
                {"same_variable", SameVariable},
                {"shared_parent", SharedParent},
                {"lookups", Lookups},
                {"shutdown", Shutdown}};
  for (size_t i = 0; argc == 2 && i < sizeof kCases / sizeof kCases[0]; ++i) {
    if (strcmp(argv[1], kCases[i].name) == 0) body = kCases[i].body;
  }
  CHECK(body != NULL);

  device_type = acc_get_device_type();
  device_count = acc_get_num_devices(device_type) >= 2 ? 2 : 1;
  pthread_barrier_init(&barrier, NULL, kThreads);
  pthread_t threads[kThreads];
  for (size_t i = 0; i < kThreads; ++i) {
    CHECK(pthread_create(&threads[i], NULL, Start, (void*)i) == 0);
  }
  for (size_t i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
  return 0;
}
