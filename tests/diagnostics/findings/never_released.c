/* Enters a buffer twice and exits it once. */
static double rho[64];

int main(int argc, char** argv) {
  const int fixed = argc > 1;
#pragma acc enter data copyin(rho)
#pragma acc enter data copyin(rho)
#pragma acc exit data delete(rho)
  if (fixed) {
#pragma acc exit data delete(rho)
  }
  return 0;
}
