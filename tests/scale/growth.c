/* Times each operation in a table of 100,000 mappings and in one of a million,
   and prints how much slower it gets. The mappings are the targets of as many
   pointers in one parent. They are visited in address order, as a loop over an
   array of structs would; in one random order; and in a new one each time. */

#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { kFew = 100000, kMany = 1000000, kTrials = 2 };
enum { kEnter, kAttach, kDeviceptr, kHostptr, kDetach, kExit, kOperations };

static const char* const kNames[kOperations] = {
    "enter", "attach", "deviceptr", "hostptr", "detach", "exit"};

enum { kOrdered, kShuffled, kRandom, kOrders };
static const char* const kOrderNames[kOrders] = {"ordered", "shuffled",
                                                 "random"};

static double objects[kMany][4];
static void* pointers[kMany];
/* By turn, so that the benchmark's own reads stay in order. */
static int visited[kMany];
static void* addresses[kMany];

/* Of the process, which other load on the machine disturbs less than the wall
   clock. */
static double Nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

static void Apply(int operation, int turn) {
  double* object = objects[visited[turn]];
  void** pointer = &pointers[visited[turn]];
  switch (operation) {
    case kEnter:
      acc_copyin_async(object, sizeof objects[0], acc_async_sync);
      break;
    case kAttach:
      acc_attach(pointer);
      break;
    case kDeviceptr:
      if (acc_deviceptr(object) == NULL) abort();
      break;
    case kHostptr:
      if (acc_hostptr(addresses[turn]) != object) abort();
      break;
    case kDetach:
      acc_detach(pointer);
      break;
    default:
      acc_delete(object, sizeof objects[0]);
      break;
  }
}

static void ChooseOrder(int count, int shuffles) {
  for (int i = 0; i < count; ++i) {
    const int other = shuffles ? (int)(random() % (i + 1)) : i;
    visited[i] = visited[other];
    visited[other] = i;
  }
}

/* Lowers `best` to the nanoseconds that each operation takes. */
static void Measure(int count, int order, double best[kOperations]) {
#pragma acc enter data copyin(pointers[0:count])
  for (int operation = 0; operation < kOperations; ++operation) {
    if (operation == 0 || order == kRandom) {
      ChooseOrder(count, order != kOrdered);
    }
    for (int turn = 0; operation == kHostptr && turn < count; ++turn) {
      addresses[turn] = acc_deviceptr(objects[visited[turn]]);
    }
    const double start = Nanoseconds();
    for (int turn = 0; turn < count; ++turn) Apply(operation, turn);
    acc_free(acc_malloc(1)); /* Completes whatever has been put off. */
    const double each = (Nanoseconds() - start) / count;
    if (best[operation] == 0 || each < best[operation]) best[operation] = each;
  }
#pragma acc exit data delete(pointers[0:count])
}

int main(void) {
  for (int i = 0; i < kMany; ++i) pointers[i] = objects[i];
  for (int order = 0; order < kOrders; ++order) {
    double few[kOperations] = {0};
    double many[kOperations] = {0};
    for (int trial = 0; trial < kTrials; ++trial) {
      Measure(kFew, order, few);
      Measure(kMany, order, many);
    }
    const char* name = kOrderNames[order];
    for (int i = 0; i < kOperations; ++i) {
      printf("%s_%s_100k %.0f ns\n", kNames[i], name, few[i]);
      printf("%s_%s_1m %.0f ns\n", kNames[i], name, many[i]);
      printf("%s_%s_growth %.2f times\n", kNames[i], name, many[i] / few[i]);
    }
  }
  return 0;
}
