/* Other spellings of loops that gain, which must gain alike.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "test.h"

enum
{
  SIZE = 150,
  SIDE = 40,
  COUNT = 1003
};

static int cost[SIZE][SIZE];

/* An array of fixed size.  */
/* { dg-report intervals threads vectors plan~blocked } */
KERNEL void
intervals (int n)
{
  for (int first = n - 1; first >= 0; first--)
    for (int last = first + 1; last < n; last++)
      {
        int best = cost[first][last];
        for (int cut = first; cut < last; cut++)
          {
            int both = cost[first][cut] + cost[cut + 1][last];
            best = both < best ? both : best;
          }
        cost[first][last] = best;
      }
}

/* The last row of each plane is written by a loop of its own.  */
/* { dg-report ghost_face threads plan~wavefront } */
KERNEL void
ghost_face (int nx, int ny, int nz, int steps, float *f)
{
#define AT(x, y, z) f[(x) + (nx + 2) * (y) + (nx + 2) * (ny + 2) * (z)]
  for (int step = 0; step < steps; step++)
    {
      for (int x = 1; x <= nx; x++)
        for (int y = 1; y <= ny; y++)
          for (int z = 1; z <= nz; z++)
            AT (x, y, z) = (AT (x - 1, y, z) + AT (x, y - 1, z)
                            + AT (x, y + 1, z) + AT (x, y, z - 1))
                           / 4;
      for (int x = 1; x <= nx; x++)
        for (int z = 1; z <= nz; z++)
          AT (x, ny + 1, z) = AT (x, ny, z);
    }
}

/* Updates that collide stand between the parts of the work.  */
/* { dg-report edges threads vectors plan~distributed } */
KERNEL void
edges (int n, const int *ends, const double *x, double *force)
{
  for (int i = 0; i < n; i++)
    {
      double d = x[i];
      force[ends[2 * i]] += d / (1 + d * d);
      force[ends[2 * i + 1]] -= d / (2 + d * d);
      force[ends[2 * i]] += d / (3 + d * d);
    }
}

/* An ordered sum goes on from row to row.  */
/* { dg-report residual threads vectors {plan~distributed.*distributed} } */
KERNEL double
residual (int n, int m, float *out, const float *in)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      {
        float x = in[i * m + j];
        for (int k = 1; k < 7; k++)
          x = x / (x * x + (float)k) + 1;
        sum += x;
        out[i * m + j] = x / 3;
      }
  return sum;
}

struct pixel
{
  unsigned char red, green, blue, alpha;
};

/* Fields that are read under a test.  The last pixels are not there.  */
/* { dg-report blend threads } */
KERNEL void
blend (int n, struct pixel *to, const struct pixel *from)
{
  for (int i = 0; i < n; i++)
    if (from[i].alpha > 99)
      {
        int share = from[i].alpha, rest = 255 - share;
        to[i].red = (from[i].red * share + to[i].red * rest) / 255;
        to[i].green = (from[i].green * share + to[i].green * rest) / 255;
        to[i].blue = (from[i].blue * share + to[i].blue * rest) / 255;
      }
}

int
main (void)
{
  int *table = (int *)cost;
  TEST_FILL (table, SIZE * SIZE, 0, 999);
  intervals (SIZE);
  TEST_PRINT (table, SIZE * SIZE);

  size_t cells = (size_t)(SIDE + 2) * (SIDE + 2) * (SIDE + 2);
  float *f = TEST_ARRAY (float, cells, -1, 1), *g = TEST_ZEROS (float, cells);
  ghost_face (SIDE, SIDE, SIDE, 2, f);
  printf ("%a\n", residual (SIDE, SIZE, g, f));
  TEST_PRINT (g, cells);

  double *force = TEST_ZEROS (double, 9);
  edges (COUNT, TEST_ARRAY (int, 2 * COUNT, 0, 8),
                            TEST_ARRAY (double, COUNT, -1, 1), force);
  TEST_PRINT (force, 9);

  unsigned char *to
      = TEST_ARRAY (unsigned char, 4 * (COUNT - SIDE), 0, 255),
                                       *from = TEST_ARRAY (unsigned char, 4 * COUNT, 0, 255);
  for (int i = COUNT - SIDE; i < COUNT; i++)
    from[4 * i + 3] = 0;
  blend (COUNT, (struct pixel *)to, (struct pixel *)from);
  TEST_PRINT (to, 4 * (COUNT - SIDE));
}
