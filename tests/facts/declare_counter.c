/* 2.6.7, 2.13: a function's declare is a data region, so it holds the
   structured counter, which exit data and finalize can't touch. */
#include <openacc.h>
#include <stdio.h>
static void helper(int* p) { /* a library that tidies up after itself */
#pragma acc enter data copyin(p[0:8])
#pragma acc exit data delete(p[0:8]) finalize
}
static int f(void) {
  int a[8] = {0};
#pragma acc declare copy(a)
#pragma acc parallel loop present(a)
  for (int i = 0; i < 8; i++) a[i] = 7;
  helper(a);
  int r = 0;
#pragma acc serial copyout(r)
  r = a[3];
  printf("present %d (want 1), kernel read %d (want 7)\n",
         acc_is_present(a, sizeof a), r);
  return r != 7;
}
int main(void) { return f(); }
