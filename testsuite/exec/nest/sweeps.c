/* Sweeps over a grid in place: by colours, with a residual, and round a torus.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "test.h"

#define AROUND(u)                                                             \
  ((u)[(i - 1) * n + j] + (u)[(i + 1) * n + j] + (u)[i * n + j - 1]           \
   + (u)[i * n + j + 1])

/* { dg-report by_steps cpu threads vectors } */
KERNEL void
by_steps (int n, float *u)
{
  for (int colour = 0; colour < 2; colour++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2)
        u[i * n + j] = AROUND (u) / 4 + (float)j;
}

/* { dg-report by_tests cpu threads vectors } */
KERNEL void
by_tests (int n, int steps, float *u)
{
  for (int step = 0; step < steps; step++)
    for (int colour = 0; colour < 2; colour++)
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          {
            if ((i + j) % 2 != colour)
              continue;
            u[i * n + j] = AROUND (u) / 4;
          }
}

/* { dg-report every_fourth threads } */
KERNEL long
every_fourth (int from, int to, int phase, const int *a)
{
  long sum = 0;
  for (int i = from; i < to; i++)
    if ((i & 3) == (phase & 3))
      sum += a[i - from];
  return sum;
}

/* { dg-report with_sum threads plan~wavefront } */
KERNEL float
with_sum (int n, float *u)
{
  float residual = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      {
        float change = AROUND (u) / 4 - u[i * n + j];
        residual += change * change;
        u[i * n + j] += 1.5f * change;
      }
  return residual;
}

/* The residual steers the sweep, which must keep its order.  */
/* { dg-report steered serial plan!~wavefront } */
KERNEL float
steered (int n, float *u)
{
  float largest = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      {
        float change = AROUND (u) / 4 - u[i * n + j];
        if (fabsf (change) > largest)
          largest = fabsf (change), u[i * n + j] += change;
      }
  return largest;
}

/* { dg-report push threads vectors reason==null } */
KERNEL void
push (int n, float *to, const float *from)
{
  static const int across[] = { 0, 1, 0, -1, 0 }, down[] = { 0, 0, 1, 0, -1 };
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      for (int way = 0; way < 5; way++)
        to[(way * n + (y + down[way] + n) % n) * n + (x + across[way] + n) % n]
            = from[y * n + x] * (float)way;
}

int
main (void)
{
  for (int n = 101; n <= 102; n++)
    {
      float *u = TEST_ARRAY (float, n *n, -1, 1);
      by_steps (n, u);
      by_tests (n, 3, u);
      TEST_PRINT (u, n * n);
      printf ("%a\n", with_sum (n, u));
      printf ("%a\n", steered (n, u));
      TEST_PRINT (u, n * n);
      float *pushed = TEST_ZEROS (float, 5 * n * n);
      push (n, pushed, u);
      TEST_PRINT (pushed, 5 * n * n);
      printf ("%ld\n", every_fourth (-n, 900, n + 40,
                                     TEST_ARRAY (int, 900 + n, 0, 99)));
    }
}
