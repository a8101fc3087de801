// exit 0 as with gcc -fopenacc; the lowered update's structs must not be
// packed.
int main(void) {
  static double m[4][4];
#pragma acc enter data copyin(m)
#pragma acc update self(m[1][0:4])
  return 0;
}
