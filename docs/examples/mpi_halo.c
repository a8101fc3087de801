/* Conway's Life on a torus, with a band of rows on each MPI rank's device. Each
   step, the ranks exchange their edge rows through the host. The result does
   not depend on the number of ranks.

   OMPI_CC=acc-gcc mpicc -O2 -g mpi_halo.c -o mpi_halo
   mpirun -np 2 accrun --bind ./mpi_halo */

#include <mpi.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 48, COLUMNS = 64, STEPS = 30 };

/* Rows 1 to `rows` are this rank's; rows 0 and rows + 1 are the halo. */
typedef unsigned char row[COLUMNS];

static void exchange_halo(row* cells, int rows, int above, int below) {
#pragma acc update self(cells[1:1])
#pragma acc update self(cells[rows:1])
  MPI_Sendrecv(cells[1], COLUMNS, MPI_BYTE, above, 0, cells[rows + 1], COLUMNS,
               MPI_BYTE, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(cells[rows], COLUMNS, MPI_BYTE, below, 1, cells[0], COLUMNS,
               MPI_BYTE, above, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma acc update device(cells[0:1])
#pragma acc update device(cells[rows + 1:1])
}

static void advance(row* from, row* to, int rows) {
#pragma acc parallel loop collapse(2) present(from[0:rows + 2], to[0:rows + 2])
  for (int i = 1; i <= rows; i++) {
    for (int j = 0; j < COLUMNS; j++) {
      int left = (j + COLUMNS - 1) % COLUMNS, right = (j + 1) % COLUMNS;
      int block = 0;
#pragma acc loop seq
      for (int k = i - 1; k <= i + 1; k++) {
        block += from[k][left] + from[k][j] + from[k][right];
      }
      to[i][j] = block == 3 || (block == 4 && from[i][j]);
    }
  }
}

static unsigned scramble(unsigned cell) {
  return cell * cell * 2654435761u >> 13;
}

int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  printf("rank %d has device %d\n", rank,
         acc_get_device_num(acc_get_device_type()));
  int first = rank * ROWS / ranks, rows = (rank + 1) * ROWS / ranks - first;
  row* now = calloc(rows + 2, sizeof(row));
  row* next = calloc(rows + 2, sizeof(row));
  if (!now || !next || rows == 0) MPI_Abort(MPI_COMM_WORLD, 1);
  for (int i = 0; i < rows; i++) {
    for (int j = 0; j < COLUMNS; j++) {
      now[i + 1][j] = scramble((first + i) * COLUMNS + j) % 3 == 0;
    }
  }

#pragma acc enter data copyin(now[0:rows + 2]) create(next[0:rows + 2])
  for (int step = 0; step < STEPS; step++) {
    exchange_halo(now, rows, (rank + ranks - 1) % ranks, (rank + 1) % ranks);
    advance(now, next, rows);
    row* previous = now;
    now = next;
    next = previous;
  }
#pragma acc exit data copyout(now[0:rows + 2]) delete(next[0:rows + 2])

  unsigned mine = 0, checksum = 0;
  for (int i = 0; i < rows; i++) {
    for (int j = 0; j < COLUMNS; j++) {
      mine += now[i + 1][j] * scramble((first + i) * COLUMNS + j);
    }
  }
  MPI_Reduce(&mine, &checksum, 1, MPI_UNSIGNED, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("ranks %d, checksum %u\n", ranks, checksum);
  free(now);
  free(next);
  MPI_Finalize();
}
