/* Loops that follow each other over the same arrays.  hazards/dependences.c
   has some more that must stay apart.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report chain threads vectors plan~fused.*fused } */
KERNEL float
chain (int n, float *t, float *u, const float *a)
{
  for (int i = 0; i < n; i++)
    t[i] = a[i] + 1;
  for (int i = 0; i < n; i++)
    u[i] = t[i] * t[i];
  float top = 0;
  for (int i = 0; i < n; i++)
    if (u[i] - a[i] > top)
      top = u[i] - a[i];
  return top;
}

/* { dg-report rows threads vectors plan~fused } */
KERNEL void
rows (int m, int n, float *t, float *u)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      t[i * n + j] *= 0.5f;
  for (int i = 0; i < m; i++)
    for (int j = 1; j < n; j++)
      u[i * n + j] = t[i * n + j] - t[i * n + j - 1];
}

/* { dg-report looks_ahead threads vectors plan!~fused } */
KERNEL void
looks_ahead (int n, float *t, float *u)
{
  for (int i = 0; i < n; i++)
    t[i] += 1;
  for (int i = 0; i < n; i++)
    u[i] = t[i + 1];
}

/* { dg-report overwrites threads vectors plan!~fused } */
KERNEL void
overwrites (int n, float *t, float *u)
{
  for (int i = 1; i < n; i++)
    u[i] = t[i - 1];
  for (int i = 1; i < n; i++)
    t[i] = u[i] * 3;
}

/* The second array is the first, one element on.  */
/* { dg-report shifted vectors reason==overlap variants~levels } */
KERNEL void
shifted (int n, float *t, const float *later, float *u)
{
  for (int i = 0; i < n; i++)
    t[i] = u[i] + 1;
  for (int i = 0; i < n; i++)
    u[i] = later[i];
}

int
main (void)
{
  int n = 37 * 41;
  float *t = TEST_ZEROS (float, n), *u = TEST_ZEROS (float, n);
  printf ("%a\n", chain (n, t, u, TEST_ARRAY (float, n, -1, 1)));
  TEST_PRINT (u, n);
  rows (37, 41, t, u);
  TEST_PRINT (u, n);
  looks_ahead (n - 1, t, u);
  TEST_PRINT (u, n);
  overwrites (n, t, u);
  shifted (n - 1, t, t + 1, u);
  TEST_PRINT (t, n);
  TEST_PRINT (u, n);
}
