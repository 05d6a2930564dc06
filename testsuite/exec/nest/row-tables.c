/* Matrices behind row pointers get what flat ones do.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report shortest_paths threads vectors reason==null } */
KERNEL void
shortest_paths (int n, double **d)
{
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (d[i][k] + d[k][j] < d[i][j])
          d[i][j] = d[i][k] + d[k][j];
}

/* { dg-report gram threads plan~tiles.of } */
KERNEL void
gram (int n, double **c, double **a)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * a[j][k];
}

/* { dg-report factor vectors } */
KERNEL void
factor (int n, double **l, double **a)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      {
        double sum = 0;
        for (int k = 0; k < j; k++)
          sum += l[i][k] * l[j][k];
        l[i][j] = i == j ? n + sum : (a[i][j] - sum) / l[j][j];
      }
}

/* { dg-report red_black threads vectors plan~time } */
KERNEL void
red_black (int n, int steps, double **u)
{
  for (int t = 0; t < steps; t++)
    for (int colour = 0; colour < 2; colour++)
      for (int i = 1; i < n - 1; i++)
        for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2)
          u[i][j]
              = (u[i][j - 1] + u[i][j + 1] + u[i - 1][j] + u[i + 1][j]) / 4;
}

static double **
new_matrix (int n)
{
  double **rows = TEST_ZEROS (double *, n);
  for (int i = 0; i < n; i++)
    rows[i] = TEST_ARRAY (double, n, 0.1, 1);
  return rows;
}

static void
print_matrix (int n, double **rows)
{
  for (int i = 0; i < n; i++)
    TEST_PRINT (rows[i], n);
}

int
main (void)
{
  int n = 75;
  double **a = new_matrix (n), **b = new_matrix (n);
  gram (n, b, a);
  print_matrix (n, b);
  factor (n, b, a);
  print_matrix (n, b);
  red_black (n, 35, a);
  print_matrix (n, a);
  shortest_paths (n, a);
  print_matrix (n, a);
}
