/* Constructs on alternating queues each attach and detach the same member.
   Right: no detach overtakes the next construct's attach. */
#include "check.h"
struct pair {
  int *a, *b;
};
int main(void) {
  enum { N = 64, STEPS = 20 };
  static int seen[STEPS];
  struct pair p = {calloc(N, sizeof(int)), NULL};
  p.a[0] = 41;
#pragma acc enter data copyin(p, seen)
  for (int step = 0; step < STEPS; step++) {
#pragma acc parallel num_gangs(1) copyin(p.a[0:N]) present(seen) async(step % 2)
    seen[step] = p.a[0] + 1;
  }
#pragma acc wait
#pragma acc exit data copyout(seen) delete(p)
  for (int step = 0; step < STEPS; step++) CHECK(seen[step] == 42);
  free(p.a);
}
