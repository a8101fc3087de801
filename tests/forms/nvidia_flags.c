/* A makefile that appends NVIDIA's options whatever CC is. */
int main(void) {
  int total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < 10; i++) total += i;
  return total != 45;
}
