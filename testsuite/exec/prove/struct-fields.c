/* The fields of an array of structs are told apart.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

struct cell
{
  float old, new;
  short mark;
};

/* { dg-report other_field threads vectors } */
KERNEL void
other_field (int n, struct cell *cells)
{
  for (int i = 1; i < n - 1; i++)
    cells[i].new = cells[i - 1].old + cells[i + 1].old *cells[i + 1].mark;
}

/* { dg-report same_field serial reason==dependence } */
KERNEL void
same_field (int n, struct cell *cells)
{
  for (int i = 1; i < n; i++)
    cells[i].old = cells[i - 1].old / 2 + cells[i].new;
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  struct cell *cells = TEST_ZEROS (struct cell, N);
  for (int i = 0; i < N; i++)
    {
      cells[i].old = test_uniform (-1, 1);
      cells[i].mark = test_random () % 5;
    }
  other_field (N, cells);
  same_field (N, cells);
  TEST_PRINT (cells, N);
}
