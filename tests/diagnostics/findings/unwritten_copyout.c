/* Writes the interior, but copies out the boundary too. Nothing writes the
   padding of `cells` either, which is no fault. */
static double rho[64];
static struct {
  int kind;
  double mass;
} cells[64];

int main(int argc, char** argv) {
  const int first = argc > 1 ? 0 : 1;
#pragma acc parallel loop copyout(rho)
  for (int i = first; i < 64 - first; i++) rho[i] = 1;
#pragma acc parallel loop copyout(cells)
  for (int i = 0; i < 64; i++) cells[i].kind = i, cells[i].mass = 1;
  return 0;
}
