/* Computes into data that is only copied in. The host's later change of `input`
   is no result of the device. */
static double input[64], rho[64];

int main(int argc, char** argv) {
  const int fixed = argc > 1;
#pragma acc enter data copyin(input, rho)
#pragma acc parallel loop present(input, rho)
  for (int i = 0; i < 64; i++) rho[i] = input[i] + 1;
  input[0] = 2;
  if (fixed) {
#pragma acc update self(rho)
  }
#pragma acc exit data delete(input, rho)
  return 0;
}
