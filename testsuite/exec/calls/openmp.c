/* Loops under OpenMP's pragmas get vectors on each of its threads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-fopenmp" } */
/* { dg-env OMP_NUM_THREADS=3 } */

#include <omp.h>

#include "test.h"

enum
{
  SIDE = 203,
  COUNT = SIDE * SIDE
};

/* { dg-report blur._omp_fn.0 cpu vectors serial calls.cpu==3 } */
KERNEL void
blur (int n, float *to, const float *from)
{
#pragma omp parallel for
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      to[y * n + x] = from[y * n + (x ? x - 1 : x)] + from[y * n + x];
}

/* { dg-report count._omp_fn.0 cpu vectors serial } */
KERNEL long
count (int n, int *owner, const float *x)
{
  long total = 0;
#pragma omp parallel reduction(+ : total)
  {
    int me = omp_get_thread_num ();
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++)
      {
        total += x[i] > 0;
        owner[i] = me;
      }
  }
  return total;
}

/* Each thread's part starts and ends inside a row.  */
/* { dg-report cube._omp_fn.0 cpu vectors serial {plan~in rows} } */
KERNEL int
cube (int n, float *to, const float *from)
{
  int x = 0;
#pragma omp parallel for collapse(3) lastprivate(x)
  for (int z = 1; z < 5; z++)
    for (int y = 0; y < 47; y++)
      for (x = 1; x < n; x++)
        {
          int at = (z * 50 + y) * n + x;
          to[at] += from[at - 1] * (float)(y - z);
        }
  return x;
}

int
main (void)
{
  omp_set_num_threads (3);
  float *x = TEST_ARRAY (float, COUNT, -1, 1), *y = TEST_ZEROS (float, COUNT);
  int *owner = TEST_ZEROS (int, COUNT);
  blur (SIDE, y, x);
  printf ("%ld\n", count (COUNT, owner, y));
  printf ("%d\n", cube (SIDE - 50, y, x));
  TEST_PRINT (y, COUNT);
  TEST_PRINT (owner, COUNT);
}
