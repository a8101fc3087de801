/* Copies a constant table both ways in every step. */
static double table[512], rho[64];

static void step(void) {
#pragma acc parallel loop copy(table, rho)
  for (int i = 0; i < 64; i++) rho[i] += table[i];
}

int main(int argc, char** argv) {
  const int fixed = argc > 1;
#pragma acc data copyin(table) if (fixed)
  for (int i = 0; i < 4; i++) step();
  return 0;
}
