/* `kernels loop independent` with a sum that has no reduction clause: a
 * translation to `parallel` must infer it. */
int main(void) {
  static double v[4096];
  double total = 0, *q = v;
  int n = 64;
  for (int i = 0; i < 4096; i++) v[i] = 0.5;
#pragma acc kernels loop independent collapse(2) copyin(q[:4096])
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) total += q[j * n + i];
  return total != 2048;
}
