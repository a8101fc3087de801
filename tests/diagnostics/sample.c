/* A little of everything, for tools_test.py, which finds lines by their marks.
   With a library's name as its argument, it also calls that library. */
#include <dlfcn.h>
#include <openacc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static double rho[1000];
static struct {
  int n;
  double* p;
} grid = {1000, rho};

static void* fetch(void* unused) {
#line 7 "odd \"name\"\\\xe9.c"
#pragma acc update self(rho[0:10])
#line 21 "sample.c"
  return unused;
}

static void call_library(const char* name) {
  void* library = dlopen(name, RTLD_NOW);
  if (library == NULL) abort();
  ((void (*)(double*))dlsym(library, "send"))(rho);
}

/* Its call becomes a jump. */
__attribute__((noipa)) static void await(int queue) {
#pragma acc wait(queue) /* wait */
}

int main(int argc, char** argv) {
#pragma acc enter data copyin(grid)
#pragma acc enter data copyin(grid.p[0:1000]) /* enter */
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop present(grid) async(4) /* kernel */
    for (int i = 0; i < grid.n; i++) grid.p[i] += 1;
  }
  await(4);

  pthread_t thread;
  pthread_create(&thread, NULL, fetch, NULL);
  pthread_join(thread, NULL);
  if (argc > 1) call_library(argv[1]);
  if (fork() == 0) exit(0); /* Must not repeat the parent's reports. */
  wait(NULL);

#pragma acc exit data copyout(grid.p[0:1000]) /* exit */
#pragma acc exit data delete(grid)
  printf("device %d\n", acc_get_device_num(acc_get_device_type()));
  return rho[999] == 3 ? 0 : 1;
}
