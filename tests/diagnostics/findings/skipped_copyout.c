/* The outer reference keeps the copyout from copying. */
static double rho[64];

int main(int argc, char** argv) {
  const int fixed = argc > 1;
#pragma acc enter data create(rho)
#pragma acc enter data create(rho)
#pragma acc parallel loop present(rho)
  for (int i = 0; i < 64; i++) rho[i] = 1;
  if (fixed) {
#pragma acc update self(rho)
  }
#pragma acc exit data copyout(rho)
#pragma acc exit data copyout(rho)
  return 0;
}
