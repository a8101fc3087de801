/* Releases mapped host memory in each of the ways that the checker watches. */
#include <stdlib.h>
#include <sys/mman.h>

enum { kBytes = 4096 };

int main(int argc, char** argv) {
  const int fixed = argc > 1;
  char* a = calloc(kBytes, 1);
  char* b = calloc(kBytes, 1);
  char* c = mmap(0, kBytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#pragma acc enter data copyin(a[0:kBytes], b[8:64], c[0:kBytes])
  if (fixed) {
#pragma acc exit data delete(a[0:kBytes], b[8:64], c[0:kBytes])
  }
  free(a);
  b = realloc(b, 2 * kBytes);
  munmap(c, kBytes);
  return b == NULL;
}
