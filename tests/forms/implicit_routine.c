/* A function of the same file, called in a compute region with no `acc
 * routine`. */
__attribute__((noinline)) int twice(int x) { return 2 * x; }
__attribute__((noinline)) int twice_plus_one(int x) { return twice(x) + 1; }
int main(void) {
  int out[4];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 4; i++) out[i] = twice_plus_one(i);
  return !(out[0] == 1 && out[3] == 7);
}
