/* Heat spreads along a ring-shaped plate: the left and right edges meet. The
   grid lives on the device, in a struct with pointer members; each step, only
   the edge columns pass through the host, as they would on their way to a
   neighbouring MPI rank.

   acc-gcc -O2 -g demo.c -o demo && accrun --profile ./demo */

#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 128, COLUMNS = 128, WIDTH = COLUMNS + 2, STEPS = 50 };

/* Columns 0 and COLUMNS + 1 are the halo. */
struct plate {
  double (*heat)[WIDTH];
  double (*change)[WIDTH];
  double conductivity;
};

static void exchange_halo(double (*heat)[WIDTH]) {
#pragma acc update self(heat[0:ROWS][1:1], heat[0:ROWS][COLUMNS:1])
  for (int i = 0; i < ROWS; i++) {
    heat[i][0] = heat[i][COLUMNS];
    heat[i][COLUMNS + 1] = heat[i][1];
  }
#pragma acc update device(heat[0:ROWS][0:1], heat[0:ROWS][COLUMNS + 1:1])
}

static void diffuse(struct plate* p) {
#pragma acc parallel loop collapse(2) present(p[0:1])
  for (int i = 0; i < ROWS; i++) {
    for (int j = 1; j <= COLUMNS; j++) {
      double above = p->heat[i > 0 ? i - 1 : i][j];
      double below = p->heat[i < ROWS - 1 ? i + 1 : i][j];
      double around = above + below + p->heat[i][j - 1] + p->heat[i][j + 1];
      p->change[i][j] = p->conductivity * (around - 4 * p->heat[i][j]);
    }
  }
#pragma acc parallel loop collapse(2) present(p[0:1])
  for (int i = 0; i < ROWS; i++) {
    for (int j = 1; j <= COLUMNS; j++) p->heat[i][j] += p->change[i][j];
  }
}

static double total_heat(const struct plate* p) {
  double total = 0;
#pragma acc parallel loop collapse(2) present(p[0:1]) reduction(+ : total)
  for (int i = 0; i < ROWS; i++) {
    for (int j = 1; j <= COLUMNS; j++) total += p->heat[i][j];
  }
  return total;
}

static void choose_device(void) {
  /* On the host nothing would move. */
  if (acc_get_device_type() == acc_device_host) {
    acc_set_device_type(acc_device_emulated);
  }
  acc_device_t type = acc_get_device_type();
  printf("Running on the %s: %s\n",
         type == acc_device_emulated ? "emulated device" : "GPU",
         acc_get_property_string(acc_get_device_num(type), type,
                                 acc_property_name));
}

int main(void) {
  choose_device();
  struct plate p = {calloc(ROWS, sizeof *p.heat),
                    calloc(ROWS, sizeof *p.change), 0.2};
  if (!p.heat || !p.change) return 1;
  p.heat[ROWS / 2][1] = 1000; /* A hot spot on the left edge. */

#pragma acc enter data copyin(p)
#pragma acc enter data copyin(p.heat[0:ROWS]) create(p.change[0:ROWS])
  for (int step = 0; step < STEPS; step++) {
    exchange_halo(p.heat);
    diffuse(&p);
  }
  double total = total_heat(&p);
#pragma acc exit data copyout(p.heat[0:ROWS]) delete(p.change[0:ROWS])
#pragma acc exit data delete(p)

  /* The spot's right neighbour, and its left one across the halo. */
  double right = p.heat[ROWS / 2][2], left = p.heat[ROWS / 2][COLUMNS];
  printf(
      "After %d steps the total heat is %.3f, and %.3f has crossed the halo "
      "to the spot's neighbour.\n",
      STEPS, total, left);
  fflush(stdout);
  free(p.heat);
  free(p.change);
  return fabs(total - 1000) < 1e-6 && left > 0 && fabs(left - right) < 1e-9 ? 0
                                                                            : 1;
}
