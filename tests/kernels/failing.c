// Launches that must end the program with a message, and not hang it.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  const char* const how = argv[argc - 1];
  const int gangs = strcmp(how, "gangs") == 0 ? -3 : 2;
  const int trap = strcmp(how, "trap") == 0;
  int sum = 0;
#pragma acc parallel loop gang worker vector num_gangs(gangs) num_workers(2) \
    reduction(+ : sum)
  for (int i = 0; i < 1000; ++i) {
    if (trap && i == 999) __builtin_trap();
    sum += i;
  }
  printf("went on with %d\n", sum);
}
