/* Nests that differ only in their operands run the same code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  N = 45,
  LONG = 1003
};

static inline void
dense (int n, float *y, const float *x, const float *w)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = 0;
        for (int k = 0; k < n; k++)
          sum += x[i * n + k] * w[j * n + k];
        y[i * n + j] = sum;
      }
}

/* { dg-report layers threads vectors {plan~one function for 4 tasks} } */
KERNEL void
layers (int count, int n, float *p, float *q, const float *w)
{
  for (int l = 0; l < count; l++)
    {
      dense (n, q, p, w + (4 * l + 0) * n * n);
      dense (n, p, q, w + (4 * l + 1) * n * n);
      dense (n, q, p, w + (4 * l + 2) * n * n);
      dense (n, p, q, w + (4 * l + 3) * n * n);
    }
}

struct planes
{
  int a[LONG], b[LONG], c[LONG], d[LONG];
};

static inline int
smooth (int *to, const int *from, const int *other, int bias)
{
  int sum = 0;
  for (int i = 1; i < LONG - 1; i++)
    sum += to[i] = (from[i - 1] + other[i] + from[i + 1] + bias) / 4;
  return sum;
}

/* The operands are constant offsets from one pointer.  The first copy has one
   array where the others have two.  */
/* { dg-report fields threads vectors {plan~one function for} } */
KERNEL int
fields (struct planes *p, int steps)
{
  int sum = 0;
  for (int t = 0; t < steps; t++)
    {
      sum ^= smooth (p->b, p->d, p->d, t);
      sum ^= smooth (p->c, p->b, p->d, steps);
      sum ^= smooth (p->d, p->c, p->b, t);
    }
  return sum;
}

/* A product is not a sum.  */
/* { dg-report unlike threads vectors {plan!~one function} } */
KERNEL void
unlike (int n, int steps, float *u, float *v, const int *next)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 0; i < n; i++)
        v[i] = u[i] + u[next[i]];
      for (int i = 0; i < n; i++)
        u[i] = v[i] * v[next[i]];
    }
}

int
main (void)
{
  float *p = TEST_ARRAY (float, N *N, -1, 1);
  layers (2, N, p,
          TEST_ZEROS (float, N *N), TEST_ARRAY (float, 8 * N * N, -1, 1));
  TEST_PRINT (p, N * N);

  int *planes = TEST_ARRAY (int, 4 * LONG, 0, 1000);
  printf ("%d\n", fields ((struct planes *)planes, 40));
  TEST_PRINT (planes, 4 * LONG);

  float *u = TEST_ARRAY (float, LONG, -0.5, 0.5);
  unlike (LONG, 2, u,
          TEST_ZEROS (float, LONG), TEST_ARRAY (int, LONG, 0, LONG - 1));
  TEST_PRINT (u, LONG);
}
