/* Wavefronts whose rows run in the lanes of vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Its edges are filled on the way.  */
/* { dg-report common threads vectors plan~wavefront.in } */
KERNEL void
common (int m, int n, int length[m][n], const char *a, const char *b)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      if (i == 0 || j == 0)
        length[i][j] = 0;
      else if (a[i - 1] == b[j - 1])
        length[i][j] = length[i - 1][j - 1] + 1;
      else
        length[i][j] = MAX (length[i - 1][j], length[i][j - 1]);
}

/* Two tables behind row pointers, and the place of the best score.  */
/* { dg-report align threads vectors plan~wavefront.in } */
KERNEL int
align (int m, int n, int **score, int **gap, const char *a, const char *b)
{
  int best = 0, where = 0;
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++)
      {
        gap[i][j] = MAX (gap[i][j - 1] - 1, score[i - 1][j] - 3);
        int match = score[i - 1][j - 1] + (a[i] == b[j] ? 2 : -1);
        score[i][j] = MAX (MAX (match, 0), gap[i][j]);
        if (score[i][j] > best)
          best = score[i][j], where = i * n + j;
      }
  return where;
}

/* It reads old values below and to the right, and its rows are skewed.  */
/* { dg-report smooth threads vectors plan~wavefront.in } */
KERNEL void
smooth (int m, int n, double *u)
{
  for (int i = 1; i < m - 1; i++)
    for (int j = 2; j < n - 1; j++)
      u[i * n + j]
          = (u[(i - 1) * n + j + 1] + u[i * n + j - 2] + u[i * n + j + 1]
             + u[(i + 1) * n + j - 1] + u[i * n + j])
            / 5;
}

/* { dg-report backwards threads vectors plan~wavefront.in } */
KERNEL void
backwards (int m, int n, float cost[m][n])
{
  for (int i = m - 2; i >= 0; i--)
    for (int j = n - 2; j >= 0; j--)
      cost[i][j] += MAX (cost[i + 1][j], cost[i][j + 1]);
}

static int **
rows_of (int *all, int m, int n)
{
  int **rows = TEST_ZEROS (int *, m);
  for (int i = 0; i < m; i++)
    rows[i] = all + (m - 1 - i) * n;
  return rows;
}

int
main (void)
{
  static const int sizes[][2]
      = { { 33, 35 }, { 34, 300 }, { 150, 37 }, { 131, 257 } };
  for (int size = 0; size < 4; size++)
    {
      int m = sizes[size][0], n = sizes[size][1];
      char *a = TEST_ARRAY (char, m, 0, 4), *b = TEST_ARRAY (char, n, 0, 4);
      int *table = TEST_ZEROS (int, m * n), *gaps = TEST_ZEROS (int, m * n);
      common (m, n, (void *)table, a, b);
      TEST_PRINT (table, m * n);
      printf ("%d\n",
              align (m, n, rows_of (table, m, n), rows_of (gaps, m, n), a, b));
      TEST_PRINT (table, m * n);
      TEST_PRINT (gaps, m * n);

      double *u = TEST_ARRAY (double, m * n, -1, 1);
      smooth (m, n, u);
      TEST_PRINT (u, m * n);
      float *cost = TEST_ARRAY (float, m * n, 0, 1);
      backwards (m, n, (void *)cost);
      TEST_PRINT (cost, m * n);
    }
}
