/* Heat flow on a plate that MPI ranks share by rows.  MPI moves the halos, and
   Davit runs each rank's stencil on that rank's cores.
   SPDX-License-Identifier: MIT

   mpicc -O2 heat.c $(pkg-config --cflags --libs davit) -o heat
   mpirun -n 4 ./heat 1000  */

#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <davit.h>

enum
{
  SIDE = 1024
};

/* Rows 0 and ROWS + 1 are the halos.  */
DAVIT_KERNEL static void
diffuse (int rows, double (*next)[SIDE], double (*now)[SIDE])
{
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j < SIDE - 1; j++)
      next[i][j] = 0.2
                   * (now[i][j] + now[i - 1][j] + now[i + 1][j] + now[i][j - 1]
                      + now[i][j + 1]);
}

static void
pass_row (const double *row, int to, double *halo, int from)
{
  MPI_Sendrecv (row, SIDE, MPI_DOUBLE, to, 0, halo, SIDE, MPI_DOUBLE, from, 0,
                MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* A sum of the bits, which does not depend on how the rows are shared.  */
static uint64_t
checksum (int rows, double (*plate)[SIDE])
{
  uint64_t own = 0, total;
  for (int i = 1; i <= rows; i++)
    for (int j = 0; j < SIDE; j++)
      {
        uint64_t bits;
        memcpy (&bits, &plate[i][j], sizeof bits);
        own += bits;
      }
  MPI_Allreduce (&own, &total, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

static uint64_t
simulate (int rank, int ranks, long steps)
{
  int first = SIDE * rank / ranks, rows = SIDE * (rank + 1) / ranks - first;
  int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  double (*now)[SIDE] = calloc (rows + 2, sizeof *now);
  double (*next)[SIDE] = calloc (rows + 2, sizeof *next);
  if (!now || !next)
    MPI_Abort (MPI_COMM_WORLD, EXIT_FAILURE);
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j < SIDE - 1; j++)
      now[i][j] = (first + i) * j % 101;

  for (long step = 0; step < steps; step++)
    {
      pass_row (now[1], above, now[rows + 1], below);
      pass_row (now[rows], below, now[0], above);
      diffuse (rows, next, now);
      double (*before)[SIDE] = now;
      now = next;
      next = before;
    }
  uint64_t sum = checksum (rows, now);
  free (now);
  free (next);
  return sum;
}

int
main (int argc, char **argv)
{
  int rank, ranks;
  MPI_Init (&argc, &argv);
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  MPI_Comm_size (MPI_COMM_WORLD, &ranks);
  uint64_t sum
      = simulate (rank, ranks, argc > 1 ? strtol (argv[1], NULL, 10) : 1000);
  if (rank == 0)
    printf ("checksum %016" PRIx64 "\n", sum);
  return MPI_Finalize ();
}
