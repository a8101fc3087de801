// What a kernel prints comes before what the host prints after it.

#include <stdio.h>

int main(void) {
  for (int round = 0; round < 2; ++round) {
    int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 100; ++i) {
      sum += i;
      if (i == 99) printf("device %d\n", round);
    }
    printf("host %d\n", sum);
#pragma acc serial
    printf("serial %d\n", round);
    printf("host again\n");
  }
}
