/* Enters a local array, and returns without its exit. */

static void work(int fixed) {
  double flux[64] = {0};
#pragma acc enter data copyin(flux)
  if (fixed) {
#pragma acc exit data delete(flux)
  }
}

int main(int argc, char** argv) {
  work(argc > 1);
  return 0;
}
